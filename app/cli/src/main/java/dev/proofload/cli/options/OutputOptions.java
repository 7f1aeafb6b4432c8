package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.runfolder.RunWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that say where a run is kept and what is shown of it. */
public final class OutputOptions {
  @ArgGroup(validate = false)
  RunFolderOption folder = new RunFolderOption();

  @ArgGroup(validate = false)
  MarkdownOption markdown = new MarkdownOption();

  @ArgGroup(validate = false)
  JsonOption json = new JsonOption();

  @Option(
      names = "--show-users",
      description = "Shows each user's state, iterations, time and last error.")
  boolean showUsers;

  @Option(names = "--ui", description = "Serves a live console on 127.0.0.1, and prints its link.")
  boolean ui;

  @Option(names = "--ui-port", paramLabel = "N", description = "As --ui, on this port.")
  @Nullable Integer uiPort;

  @Option(
      names = "--prometheus",
      paramLabel = "[HOST:]PORT",
      description = "Serves live metrics at /metrics, on 127.0.0.1 unless a host is given.")
  @Nullable String prometheus;

  /** The console's port, if one is asked for; 0 for any. */
  public Optional<Integer> uiPort() {
    return ui && uiPort == null ? Optional.of(0) : Optional.ofNullable(uiPort);
  }

  public Optional<String> prometheus() {
    return Optional.ofNullable(prometheus);
  }

  public boolean json() {
    return json.isSet();
  }

  public Optional<Path> markdown() {
    return markdown.file();
  }

  public boolean showUsers() {
    return showUsers;
  }

  /** The parent folder for a command that makes several runs. */
  public Path folderOfRuns() {
    if (markdown.file().isPresent()) {
      throw new BadInput(
          "--markdown is for one run, and this makes several. Give it to 'report' afterwards.");
    }
    return folder.path();
  }

  /** The options for one of several runs. Such a run prints no JSON. */
  public OutputOptions into(Path path) {
    OutputOptions inner = new OutputOptions();
    inner.folder.out = path;
    inner.showUsers = showUsers;
    inner.ui = ui;
    inner.uiPort = uiPort;
    inner.prometheus = prometheus;
    return inner;
  }

  /** Without {@code --out}, the folder is made under {@code home}. */
  public RunWriter claimFolder(RunInfo info, Path home) {
    return folder.claim(info, home);
  }
}
