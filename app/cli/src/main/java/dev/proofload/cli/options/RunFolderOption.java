package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.runfolder.RunWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} flag of the commands that make a run folder. */
public final class RunFolderOption {
  private static final DateTimeFormatter FOLDER_TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd_HH-mm-ss", Locale.ROOT);

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "A new folder for the run (default proofload-runs/TIME).")
  @Nullable Path out;

  /** The folder's path, without creating it. */
  Path path() {
    return out != null ? out : Path.of("proofload-runs", now());
  }

  /** Creates the given folder, or else one under {@code home} that is named after the time. */
  public RunWriter claim(RunInfo info, Path home) {
    if (out != null) {
      return RunWriter.create(out, info);
    }
    String name = now();
    for (int n = 1; ; n++) {
      Path path = home.resolve("proofload-runs").resolve(n == 1 ? name : name + "_" + n);
      try {
        return RunWriter.create(path, info);
      } catch (BadInput e) {
        // Another run, started in the same second, may have taken the name.
        if (!Files.exists(path.resolve("run.json"))) {
          throw e;
        }
      }
    }
  }

  private static String now() {
    return FOLDER_TIME_FORMAT.format(LocalDateTime.now(ZoneId.systemDefault()));
  }
}
