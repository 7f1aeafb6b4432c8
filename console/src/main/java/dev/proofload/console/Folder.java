package dev.proofload.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
import dev.proofload.store.RunFolder;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folder that the console was started in. Every name from a browser is resolved here. */
public final class Folder {
  private static final int MOST_ENTRIES = 20_000;
  private static final int GLANCE = 64 * 1024;
  private static final Set<String> SKIPPED = Set.of("node_modules", "target", "build");
  private static final Pattern PLAN =
      Pattern.compile("(?im)^\\P{ASCII}*[\"']?(steps|mix|java|scenarios|modules)[\"']?\\s*:");
  private static final Pattern SCENARIO =
      Pattern.compile("implements[^{;]{0,200}\\b(Scenario\\b|Supplier<Plan>)");

  /** What lies under the folder, by path from it. */
  record Contents(List<String> targets, List<String> runs) {}

  private final Path given;
  private final Path real;

  public Folder(Path given) {
    this.given = given;
    if (!Files.isDirectory(given)) {
      throw new BadInput(given + " is not a folder. Give the one that holds your plans.");
    }
    try {
      this.real = given.toRealPath();
    } catch (IOException e) {
      throw FileTrouble.unreadable(given, e);
    }
  }

  /** Something that exists under the folder once links are followed, as a user would spell it. */
  Path resolve(String name) {
    try {
      Path path = given.resolve(name);
      if (holds(path)) {
        return path;
      }
    } catch (InvalidPathException e) {
      throw outside(name);
    }
    throw outside(name);
  }

  /** Refuses a file that a plan names, unless it is under the folder. */
  public void confine(Path file) {
    if (!holds(file)) {
      throw new BadInput(
          "%s is outside %s, and the console reads nothing there. Start it in a folder that holds both."
              .formatted(Text.plain(file.toString()), real));
    }
  }

  Path real() {
    return real;
  }

  /** A run none of whose files leads out of the folder. */
  RunFolder run(String name) {
    Path path = resolve(name);
    for (Path file : entries(path)) {
      if (!holds(file)) {
        throw outside(name + "/" + file.getFileName());
      }
    }
    return RunFolder.open(path);
  }

  Optional<String> nameOf(Path path) {
    return real(path).filter(it -> it.startsWith(real)).map(it -> real.relativize(it).toString());
  }

  /** Shallow folders come first, so that a huge tree hides only what lies deep in it. */
  Contents contents() {
    List<String> targets = new ArrayList<>();
    List<String> runs = new ArrayList<>();
    Queue<Path> folders = new ArrayDeque<>(List.of(real));
    for (int seen = 0; !folders.isEmpty() && seen < MOST_ENTRIES; ) {
      for (Path entry : entries(folders.remove())) {
        seen++;
        String name = entry.getFileName().toString();
        if (name.startsWith(".") || SKIPPED.contains(name)) {
          continue;
        }
        if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          if (runnable(entry)) {
            targets.add(real.relativize(entry).toString());
          }
        } else if (Files.exists(entry.resolve("intervals.jsonl"), LinkOption.NOFOLLOW_LINKS)) {
          runs.add(real.relativize(entry).toString());
        } else {
          folders.add(entry);
        }
      }
    }
    return new Contents(targets.stream().sorted().toList(), runs);
  }

  private boolean runnable(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    boolean java = name.endsWith(".java");
    if (!(java || name.endsWith(".yaml") || name.endsWith(".yml"))
        || !holds(file)
        || !Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return (java ? SCENARIO : PLAN).matcher(new String(in.readNBytes(GLANCE), ISO_8859_1)).find();
    } catch (IOException e) {
      return false;
    }
  }

  private boolean holds(Path path) {
    return nameOf(path).isPresent();
  }

  private static Optional<Path> real(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.limit(MOST_ENTRIES).toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /** One message for both, so that it tells nothing of what exists elsewhere. */
  private BadInput outside(String name) {
    return new BadInput(
        "There is no '%s' under %s. The console reads nothing outside that folder."
            .formatted(Text.shorten(Text.plain(name), 200), real));
  }
}
