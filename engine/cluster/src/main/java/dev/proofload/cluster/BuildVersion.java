package dev.proofload.cluster;

import dev.proofload.runfolder.RunInfo;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What must be the same on all machines, since each builds the plan for itself. */
final class BuildVersion {
  private BuildVersion() {}

  /** A release's number. Builds between releases share theirs, so their code is added. */
  static String current() {
    String version = RunInfo.version();
    return version.endsWith("SNAPSHOT") ? version + " (build " + checksum() + ")" : version;
  }

  private static String checksum() {
    try {
      File own =
          new File(BuildVersion.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      File[] jars =
          own.getParentFile().listFiles((folder, name) -> name.matches("proofload.*\\.jar"));
      long sum = 0;
      for (File jar : Objects.requireNonNullElse(jars, new File[0])) {
        try (ZipFile zip = new ZipFile(jar)) {
          sum +=
              zip.stream()
                  .filter(entry -> entry.getName().startsWith("dev/proofload/"))
                  .mapToLong(ZipEntry::getCrc)
                  .sum();
        }
      }
      return Integer.toHexString((int) sum);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
