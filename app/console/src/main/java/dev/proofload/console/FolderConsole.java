package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.console.BoundedHttpServer.Request;
import java.nio.file.Path;
import java.util.List;

/** {@code proofload ui}: starts runs from a folder, and opens those that are in it. */
public final class FolderConsole implements AutoCloseable {
  private record Listing(List<String> targets, List<PastRuns.Line> runs) {}

  private final ConsoleRoot folder;
  private final PastRuns pastRuns;
  private final ConsoleCommands commands;
  private final RunController controller = new RunController();
  private final ConsoleServer server;

  public FolderConsole(Path root, int port, ConsoleCommands commands) {
    this.folder = new ConsoleRoot(root);
    this.pastRuns = new PastRuns(folder);
    this.commands = commands;
    this.server = new ConsoleServer(port, "--port", controller);
    server.serve(this::handle, true, liveRun -> folder.nameOf(liveRun.folder().path()));
  }

  /** The console's URL, with the token. */
  public String link() {
    return server.link();
  }

  private ConsoleResponse handle(Request request) {
    FormFields query = FormFields.of(request.uri().getRawQuery());
    return switch (ConsoleServer.route(request)) {
      case "GET /folder" -> {
        ConsoleRoot.Contents contents = folder.contents();
        yield ConsoleResponse.json(
            new Listing(contents.targets(), pastRuns.lines(contents.runs())));
      }
      case "POST /start" -> {
        FormFields form = FormFields.of(new String(request.body(), UTF_8));
        controller.start(commands, RunForm.arguments(form, folder));
        yield ConsoleServer.DONE;
      }
      case "GET /report" -> {
        String name = query.get("run");
        Path path = finishedRun(name);
        yield ConsoleResponse.html(
            ConsolePages.framed("" + path.getFileName(), pastRuns.report(name)));
      }
      case "GET /compare" -> {
        Path reference = finishedRun(query.get("reference"));
        Path candidate = finishedRun(query.get("candidate"));
        yield ConsoleResponse.html(
            ConsolePages.framed("Comparison", commands.compare(reference, candidate)));
      }
      default -> ConsoleServer.NOT_FOUND;
    };
  }

  private Path finishedRun(String name) {
    Path path = folder.openRun(name).path();
    RunController.Status now = controller.status();
    if (now.stage() != RunController.Stage.OVER
        && now.session()
            .filter(it -> folder.nameOf(it.folder().path()).equals(folder.nameOf(path)))
            .isPresent()) {
      throw new BadInput("That run is still under way. Its report comes when it ends.");
    }
    return path;
  }

  /** Stops the run, if there is one, and waits until its files are written. */
  public void finish() throws InterruptedException {
    controller.shutDown();
  }

  @Override
  public void close() {
    server.close();
  }
}
