package dev.proofload.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.store.FileErrors;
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
public final class ConsoleRoot {
  private static final int MAX_ENTRIES = 20_000;
  private static final int PEEK_BYTES = 64 * 1024;
  private static final Set<String> SKIPPED_FOLDERS = Set.of("node_modules", "target", "build");
  private static final Pattern PLAN =
      Pattern.compile("(?im)^\\P{ASCII}*[\"']?(steps|mix|java|scenarios|modules)[\"']?\\s*:");
  private static final Pattern SCENARIO =
      Pattern.compile("implements[^{;]{0,200}\\b(Scenario\\b|Supplier<Plan>)");

  /** The runnable files and the runs under the folder, as relative paths. */
  record Contents(List<String> targets, List<String> runs) {}

  private final Path given;
  private final Path realPath;

  public ConsoleRoot(Path given) {
    this.given = given;
    if (!Files.isDirectory(given)) {
      throw new BadInput(given + " is not a folder. Give the one that holds your plans.");
    }
    try {
      this.realPath = given.toRealPath();
    } catch (IOException e) {
      throw FileErrors.unreadable(given, e);
    }
  }

  /**
   * Resolves a name that must exist under the folder once links are followed. The result starts
   * with the folder as the user gave it.
   */
  Path resolve(String name) {
    try {
      Path path = given.resolve(name);
      if (contains(path)) {
        return path;
      }
    } catch (InvalidPathException e) {
      throw notFound(name);
    }
    throw notFound(name);
  }

  /** Refuses a file that a plan names, unless it is under the folder. */
  public void requireInside(Path file) {
    if (!contains(file)) {
      throw new BadInput(
          "%s is outside %s, and the console reads nothing there. Start it in a folder that holds both."
              .formatted(Text.plain(file.toString()), realPath));
    }
  }

  Path realPath() {
    return realPath;
  }

  /** Opens a run, unless one of its files links to somewhere outside the folder. */
  RunFolder openRun(String name) {
    Path path = resolve(name);
    for (Path file : entries(path)) {
      if (!contains(file)) {
        throw notFound(name + "/" + file.getFileName());
      }
    }
    return RunFolder.open(path);
  }

  Optional<String> nameOf(Path path) {
    return realPath(path)
        .filter(it -> it.startsWith(realPath))
        .map(it -> realPath.relativize(it).toString());
  }

  /** Shallow folders come first, so that a huge tree hides only what lies deep in it. */
  Contents contents() {
    List<String> targets = new ArrayList<>();
    List<String> runs = new ArrayList<>();
    Queue<Path> folders = new ArrayDeque<>(List.of(realPath));
    for (int seen = 0; !folders.isEmpty() && seen < MAX_ENTRIES; ) {
      for (Path entry : entries(folders.remove())) {
        seen++;
        String name = entry.getFileName().toString();
        if (name.startsWith(".") || SKIPPED_FOLDERS.contains(name)) {
          continue;
        }
        if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          if (isRunnable(entry)) {
            targets.add(realPath.relativize(entry).toString());
          }
        } else if (Files.exists(entry.resolve("intervals.jsonl"), LinkOption.NOFOLLOW_LINKS)) {
          runs.add(realPath.relativize(entry).toString());
        } else {
          folders.add(entry);
        }
      }
    }
    return new Contents(targets.stream().sorted().toList(), runs);
  }

  private boolean isRunnable(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    boolean java = name.endsWith(".java");
    if (!(java || name.endsWith(".yaml") || name.endsWith(".yml"))
        || !contains(file)
        || !Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return (java ? SCENARIO : PLAN)
          .matcher(new String(in.readNBytes(PEEK_BYTES), ISO_8859_1))
          .find();
    } catch (IOException e) {
      return false;
    }
  }

  private boolean contains(Path path) {
    return nameOf(path).isPresent();
  }

  private static Optional<Path> realPath(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.limit(MAX_ENTRIES).toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /**
   * The same message for a missing file and for one outside the folder, so that it does not reveal
   * what exists elsewhere.
   */
  private BadInput notFound(String name) {
    return new BadInput(
        "There is no '%s' under %s. The console reads nothing outside that folder."
            .formatted(Text.shorten(Text.plain(name), 200), realPath));
  }
}
