package dev.proofload.cluster;

import dev.proofload.store.PlanInputs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * A job's files on a node. Each is stored at its path on the coordinator, under one root, so
 * relative paths resolve as they did on the coordinator.
 */
record JobWorkspace(Path root, NodeJob job) implements PlanInputs.Source {
  void fill(FileCache cache) throws IOException {
    for (String folder : job.folders()) {
      Files.createDirectories(copyOf(Path.of(folder)));
    }
    for (NodeJob.File file : job.files()) {
      Path copy = copyOf(Path.of(file.path()));
      Files.createDirectories(copy.resolveSibling(""));
      cache.copy(file.hash(), copy);
      copy.toFile().setExecutable(file.executable());
    }
  }

  Path workingFolder() {
    return copyOf(Path.of(job.folders().getFirst()));
  }

  @Override
  public Path file(Path path) {
    Path copy = copyOf(path);
    return Files.exists(copy) ? copy : path;
  }

  @Override
  public Path locate(Path path) {
    return file(path);
  }

  @Override
  public Map<String, String> environment() {
    return job.environment();
  }

  private Path copyOf(Path path) {
    Path whole = path.toAbsolutePath().normalize();
    return whole.startsWith(root)
        ? whole
        : root.resolve(Objects.requireNonNull(whole.getRoot()).relativize(whole));
  }

  /** Deletes a folder and its contents, ignoring failures. Links are not followed. */
  static void deleteTree(Path path) {
    File[] inside =
        Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? path.toFile().listFiles() : null;
    for (File file : Objects.requireNonNullElse(inside, new File[0])) {
      deleteTree(file.toPath());
    }
    path.toFile().delete();
  }
}
