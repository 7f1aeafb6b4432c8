package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.jvm.GcTuning;
import dev.proofload.store.FileErrors;
import dev.proofload.store.PlanInputs;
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

/** Records the files and variables that a plan reads as it is built, and packs them for nodes. */
public final class JobBundle implements PlanInputs.Source {
  private static final int MAX_FILES = 100_000;
  private static final int CHUNK_BYTES = 1 << 20;

  private final Set<Path> paths = new LinkedHashSet<>();
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, Path> byHash = new HashMap<>();

  @Override
  public Path file(Path path) {
    paths.add(path);
    return path;
  }

  /** Only the variables that the plan reads are sent. */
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

  NodeJob pack(List<String> arguments, GcTuning tuning) {
    Set<String> folders = new LinkedHashSet<>(List.of(name(Path.of(""))));
    Map<String, NodeJob.File> files = new LinkedHashMap<>();
    for (Path path : paths) {
      try {
        if (Files.isDirectory(path)) {
          folders.add(name(path));
        } else if (Files.exists(path) && !Files.isRegularFile(path)) {
          throw new IOException("it is a pipe or a device, which can be read only once");
        }
        for (Path file : filesIn(path, MAX_FILES - files.size())) {
          String hash = FileCache.hash(file);
          byHash.put(hash, file);
          files.put(name(file), new NodeJob.File(name(file), hash, Files.isExecutable(file)));
        }
      } catch (IOException e) {
        throw unsendable(path, e);
      }
    }
    return new NodeJob(
        arguments, variables, List.copyOf(folders), List.copyOf(files.values()), tuning);
  }

  private static List<Path> filesIn(Path path, int most) throws IOException {
    try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files = tree.filter(Files::isRegularFile).limit(most + 1L).toList();
      if (files.size() > most) {
        throw new IOException("that makes over " + Numbers.count(MAX_FILES, "file"));
      }
      return files;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private static String name(Path path) {
    return path.toAbsolutePath().normalize().toString();
  }

  /** Sends these files in requests of about the same size, however large each file is. */
  void send(List<String> hashes, Consumer<ClusterProtocol.Store> node) {
    List<ClusterProtocol.Chunk> chunks = new ArrayList<>();
    int size = 0;
    for (String hash : hashes) {
      Path file = Objects.requireNonNull(byHash.get(hash));
      try (InputStream in = Files.newInputStream(file)) {
        for (boolean last = false; !last; ) {
          byte[] bytes = in.readNBytes(CHUNK_BYTES);
          last = bytes.length < CHUNK_BYTES;
          chunks.add(new ClusterProtocol.Chunk(hash, bytes, last));
          size += bytes.length;
          if (size >= CHUNK_BYTES) {
            node.accept(new ClusterProtocol.Store(List.copyOf(chunks)));
            chunks.clear();
            size = 0;
          }
        }
      } catch (IOException e) {
        throw unsendable(file, e);
      }
    }
    if (!chunks.isEmpty()) {
      node.accept(new ClusterProtocol.Store(chunks));
    }
  }

  private static BadInput unsendable(Path path, IOException error) {
    return new BadInput(
        "Cannot send %s to the nodes: %s.".formatted(path, FileErrors.of(error)), error);
  }
}
