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
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where a run is kept and what is shown of it. */
public final class OutputOptions {
  private static final DateTimeFormatter FOLDER_TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd_HH-mm-ss", Locale.ROOT);

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "A new folder for the run (default proofload-runs/TIME).")
  @Nullable Path out;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Writes the verdict and its tables as Markdown, for a CI summary.")
  @Nullable Path markdown;

  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  @Option(
      names = "--show-users",
      description = "Shows each user's state, iterations, time and last error.")
  boolean showUsers;

  @Option(names = "--ui", description = "Serves a live console on 127.0.0.1, and prints its link.")
  boolean ui;

  @Option(names = "--ui-port", paramLabel = "N", description = "The same, on this port.")
  @Nullable Integer uiPort;

  @Option(
      names = "--prometheus",
      paramLabel = "[HOST:]PORT",
      description = "Serves live figures at /metrics, on 127.0.0.1 unless a host is given.")
  @Nullable String prometheus;

  /** The console's port, if one is asked for; 0 for any. */
  public Optional<Integer> uiPort() {
    return ui && uiPort == null ? Optional.of(0) : Optional.ofNullable(uiPort);
  }

  public Optional<String> prometheus() {
    return Optional.ofNullable(prometheus);
  }

  public boolean json() {
    return json;
  }

  public Optional<Path> markdown() {
    return Optional.ofNullable(markdown);
  }

  public boolean showUsers() {
    return showUsers;
  }

  /** For a command that makes several runs, each in a folder inside this one. */
  public Path folderOfRuns() {
    if (markdown != null) {
      throw new BadInput(
          "--markdown is for one run, and this makes several. Give it to 'report' afterwards.");
    }
    return out != null ? out : Path.of("proofload-runs", now());
  }

  /** For one of several runs, which prints no JSON of its own. */
  public OutputOptions into(Path folder) {
    OutputOptions inner = new OutputOptions();
    inner.out = folder;
    inner.showUsers = showUsers;
    inner.ui = ui;
    inner.uiPort = uiPort;
    inner.prometheus = prometheus;
    return inner;
  }

  private static String now() {
    return FOLDER_TIME_FORMAT.format(LocalDateTime.now(ZoneId.systemDefault()));
  }

  /** Without {@code --out}, the folder is made under {@code home}. */
  public RunWriter claimFolder(RunInfo info, Path home) {
    return claim(out, home, path -> RunWriter.create(path, info));
  }

  /** Claims the given folder, or else one named after the time. */
  public static RunWriter claim(@Nullable Path out, Function<Path, RunWriter> create) {
    return claim(out, Path.of(""), create);
  }

  private static RunWriter claim(@Nullable Path out, Path home, Function<Path, RunWriter> create) {
    if (out != null) {
      return create.apply(out);
    }
    String name = now();
    for (int n = 1; ; n++) {
      Path path = home.resolve("proofload-runs").resolve(n == 1 ? name : name + "_" + n);
      try {
        return create.apply(path);
      } catch (BadInput e) {
        // Another run, started in the same second, may have taken the name.
        if (!Files.exists(path.resolve("run.json"))) {
          throw e;
        }
      }
    }
  }
}
