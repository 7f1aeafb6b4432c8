package dev.proofload.cluster;

import dev.proofload.runfolder.RunInfo;
import dev.proofload.spi.Plugins;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The version that must be the same on all machines, since each builds the plan for itself. */
final class BuildVersion {
  private BuildVersion() {}

  /** A release's number. Builds between releases share a number, so a checksum is added. */
  static String current() {
    String version = RunInfo.version();
    return version.endsWith("SNAPSHOT")
        ? "%s (build %x)"
            .formatted(version, Plugins.libFolder().map(BuildVersion::checksum).orElse(0))
        : version;
  }

  /**
   * A plugin may be built on one machine and not yet on another. So it counts by its descriptor, to
   * which the build has added a checksum of its sources.
   */
  static int checksum(Path lib) {
    long sum = 0;
    try {
      for (File file : filesIn(lib)) {
        if (file.getName().matches("proofload.*\\.jar")) {
          try (ZipFile zip = new ZipFile(file)) {
            sum +=
                zip.stream()
                    .filter(entry -> entry.getName().startsWith("dev/proofload/"))
                    .mapToLong(ZipEntry::getCrc)
                    .sum();
          }
        }
      }
      for (File plugin : filesIn(lib.resolve("plugins"))) {
        Path descriptor = plugin.toPath().resolve("plugin.properties");
        if (Files.isRegularFile(descriptor)) {
          sum += Arrays.hashCode(Files.readAllBytes(descriptor));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return (int) sum;
  }

  private static File[] filesIn(Path folder) {
    return Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
  }
}
