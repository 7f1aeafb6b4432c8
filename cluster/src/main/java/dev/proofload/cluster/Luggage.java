package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.jvm.Tuning;
import dev.proofload.store.FileTrouble;
import dev.proofload.store.Inputs;
import dev.proofload.text.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes the files and variables that a plan reads as it is built, and packs them for nodes. */
public final class Luggage implements Inputs.Source {
  private static final int MOST_FILES = 100_000;
  private static final int PIECE = 1 << 20;

  private final Set<Path> noted = new LinkedHashSet<>();
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, Path> byHash = new HashMap<>();

  @Override
  public Path file(Path path) {
    noted.add(path);
    return path;
  }

  /** Only the variables that the plan asks for travel. */
  @Override
  public Map<String, String> environment() {
    return new AbstractMap<>() {
      @Override
      public @Nullable String get(Object name) {
        return variables.computeIfAbsent(String.valueOf(name), System::getenv);
      }

      @Override
      public boolean containsKey(Object name) {
        return get(name) != null;
      }

      @Override
      public Set<Entry<String, String>> entrySet() {
        return System.getenv().entrySet();
      }
    };
  }

  Job pack(List<String> arguments, Tuning tuning) {
    Set<String> folders = new LinkedHashSet<>(List.of(name(Path.of(""))));
    Map<String, Job.File> files = new LinkedHashMap<>();
    for (Path path : noted) {
      try {
        if (Files.isDirectory(path)) {
          folders.add(name(path));
        } else if (Files.exists(path) && !Files.isRegularFile(path)) {
          throw new IOException("it is a pipe or a device, which can be read only once");
        }
        for (Path file : filesIn(path, MOST_FILES - files.size())) {
          String hash = Cache.hash(file);
          byHash.put(hash, file);
          files.put(name(file), new Job.File(name(file), hash, Files.isExecutable(file)));
        }
      } catch (IOException e) {
        throw unsendable(path, e);
      }
    }
    return new Job(arguments, variables, List.copyOf(folders), List.copyOf(files.values()), tuning);
  }

  private static List<Path> filesIn(Path path, int most) throws IOException {
    try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files = tree.filter(Files::isRegularFile).limit(most + 1L).toList();
      if (files.size() > most) {
        throw new IOException("that makes over " + Numbers.count(MOST_FILES, "file"));
      }
      return files;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private static String name(Path path) {
    return path.toAbsolutePath().normalize().toString();
  }

  /** Hands over these files in requests of about the same size, however large each file is. */
  void send(List<String> hashes, Consumer<Wire.Store> node) {
    List<Wire.Piece> pieces = new ArrayList<>();
    int size = 0;
    for (String hash : hashes) {
      Path file = Objects.requireNonNull(byHash.get(hash));
      try (InputStream in = Files.newInputStream(file)) {
        for (boolean last = false; !last; ) {
          byte[] bytes = in.readNBytes(PIECE);
          last = bytes.length < PIECE;
          pieces.add(new Wire.Piece(hash, bytes, last));
          size += bytes.length;
          if (size >= PIECE) {
            node.accept(new Wire.Store(List.copyOf(pieces)));
            pieces.clear();
            size = 0;
          }
        }
      } catch (IOException e) {
        throw unsendable(file, e);
      }
    }
    if (!pieces.isEmpty()) {
      node.accept(new Wire.Store(pieces));
    }
  }

  private static BadInput unsendable(Path path, IOException trouble) {
    return new BadInput(
        "Cannot send %s to the nodes: %s.".formatted(path, FileTrouble.of(trouble)), trouble);
  }
}
