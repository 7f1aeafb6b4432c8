package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.console.BoundedHttpServer.Request;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The routes that every console serves: the page and the current run. It listens on loopback,
 * behind an {@link AccessGuard}.
 */
final class ConsoleServer implements AutoCloseable {
  static final ConsoleResponse DONE = ConsoleResponse.text(200, "Done.");
  static final ConsoleResponse NOT_FOUND =
      ConsoleResponse.text(404, "The console has no such page.");

  /**
   * What a page asks for each second.
   *
   * @param workbench whether runs can be started and opened here
   * @param report the name by which to ask for the run's report; empty until there is one
   */
  private record State(
      boolean workbench,
      int serial,
      RunController.Stage stage,
      String mistake,
      String report,
      LiveRun.@Nullable View run,
      UserList.@Nullable Page users) {}

  private final BoundedHttpServer httpServer;
  private final AccessGuard guard;
  private final RunController controller;
  private volatile long lastPolledAt = System.nanoTime() - Long.MAX_VALUE / 2;
  private volatile boolean endSeen;

  ConsoleServer(int port, String flag, RunController controller) {
    this.httpServer = new BoundedHttpServer("127.0.0.1", port, flag);
    this.guard = new AccessGuard(httpServer.port());
    this.controller = controller;
  }

  /** {@code otherRoutes} handles the authorized requests that are not about the current run. */
  void serve(
      Function<Request, ConsoleResponse> otherRoutes,
      boolean workbench,
      Function<LiveRun, Optional<String>> names) {
    String page = ConsolePages.console();
    Function<Request, ConsoleResponse> routes =
        request ->
            switch (route(request)) {
              case "GET /" -> ConsoleResponse.html(page);
              case "GET /state" ->
                  state(FormFields.of(request.uri().getRawQuery()), workbench, names);
              case "POST /stop" -> stop();
              case "POST /steer" -> setLoad(FormFields.of(new String(request.body(), UTF_8)));
              default -> otherRoutes.apply(request);
            };
    httpServer.serve(
        request -> {
          try {
            return guard.check(request).orElseGet(() -> routes.apply(request));
          } catch (BadInput e) {
            return ConsoleResponse.text(400, String.valueOf(e.getMessage()));
          } catch (RuntimeException e) {
            e.printStackTrace(System.err);
            return ConsoleResponse.text(
                500, "Proofload itself failed. Its terminal has the details.");
          }
        });
  }

  static String route(Request request) {
    return request.method() + " " + request.uri().getRawPath();
  }

  String link() {
    return guard.link();
  }

  /** Nanoseconds since a page last polled, or empty if one has already seen the run's end. */
  Optional<Long> nanosSincePendingPoll() {
    return endSeen ? Optional.empty() : Optional.of(System.nanoTime() - lastPolledAt);
  }

  private ConsoleResponse state(
      FormFields query, boolean workbench, Function<LiveRun, Optional<String>> names) {
    RunController.Status now = controller.status();
    boolean over = now.stage() == RunController.Stage.OVER;
    int page = (int) query.number("page");
    ConsoleResponse response =
        ConsoleResponse.json(
            new State(
                workbench,
                now.serial(),
                now.stage(),
                now.error(),
                over ? now.session().flatMap(names).orElse("") : "",
                now.session().map(LiveRun::view).orElse(null),
                now.session()
                    .map(it -> it.users().page(query.get("find"), query.get("order"), page))
                    .orElse(null)));
    lastPolledAt = System.nanoTime();
    endSeen = over;
    return response;
  }

  private ConsoleResponse stop() {
    controller.stop("The run was stopped from the console.");
    return DONE;
  }

  private ConsoleResponse setLoad(FormFields form) {
    if (form.get("level").isBlank()) {
      throw new BadInput("Give the new number of users, or the new rate.");
    }
    controller
        .status()
        .session()
        .orElseThrow(() -> new BadInput("No run is under way."))
        .setLoad((int) form.number("scenario"), form.number("level"));
    return DONE;
  }

  @Override
  public void close() {
    httpServer.close();
  }
}
