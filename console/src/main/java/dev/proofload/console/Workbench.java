package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.console.Listener.Request;
import java.nio.file.Path;
import java.util.List;

/** {@code proofload ui}: starts runs from a folder, and opens those that are in it. */
public final class Workbench implements AutoCloseable {
  private record Listing(List<String> targets, List<PastRuns.Line> runs) {}

  private final Folder folder;
  private final PastRuns past;
  private final Commands commands;
  private final Desk desk = new Desk();
  private final Site site;

  public Workbench(Path root, int port, Commands commands) {
    this.folder = new Folder(root);
    this.past = new PastRuns(folder);
    this.commands = commands;
    this.site = new Site(port, "--port", desk);
    site.serve(this::answer, true, session -> folder.nameOf(session.folder().path()));
  }

  /** With the token. */
  public String link() {
    return site.link();
  }

  private Reply answer(Request request) {
    Fields query = Fields.of(request.uri().getRawQuery());
    return switch (Site.route(request)) {
      case "GET /folder" -> {
        Folder.Contents contents = folder.contents();
        yield Reply.json(new Listing(contents.targets(), past.lines(contents.runs())));
      }
      case "POST /start" -> {
        Fields form = Fields.of(new String(request.body(), UTF_8));
        desk.start(commands, RunForm.arguments(form, folder));
        yield Site.DONE;
      }
      case "GET /report" -> {
        String name = query.get("run");
        Path path = finished(name);
        yield Reply.html(Pages.framed("" + path.getFileName(), past.report(name)));
      }
      case "GET /compare" -> {
        Path reference = finished(query.get("reference"));
        Path candidate = finished(query.get("candidate"));
        yield Reply.html(Pages.framed("Comparison", commands.compare(reference, candidate)));
      }
      default -> Site.NOT_FOUND;
    };
  }

  private Path finished(String name) {
    Path path = folder.run(name).path();
    Desk.Standing now = desk.standing();
    if (now.stage() != Desk.Stage.OVER
        && now.session()
            .filter(it -> folder.nameOf(it.folder().path()).equals(folder.nameOf(path)))
            .isPresent()) {
      throw new BadInput("That run is still under way. Its report comes when it ends.");
    }
    return path;
  }

  /** Stops the run, if there is one, and waits until its files are written. */
  public void finish() throws InterruptedException {
    desk.clear();
  }

  @Override
  public void close() {
    site.close();
  }
}
