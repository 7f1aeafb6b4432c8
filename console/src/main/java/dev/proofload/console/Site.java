package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.console.Listener.Request;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every console serves, on loopback and behind its gate: the page, and the current run. */
final class Site implements AutoCloseable {
  static final Reply DONE = Reply.text(200, "Done.");
  static final Reply NOT_FOUND = Reply.text(404, "The console has no such page.");

  /**
   * What a page asks for each second.
   *
   * @param workbench whether runs can be started and opened here
   * @param report the name by which to ask for the run's report; empty until there is one
   */
  private record State(
      boolean workbench,
      int serial,
      Desk.Stage stage,
      String mistake,
      String report,
      Session.@Nullable View run,
      Roster.@Nullable Page users) {}

  private final Listener listener;
  private final Gate gate;
  private final Desk desk;
  private volatile long lastAsked = System.nanoTime() - Long.MAX_VALUE / 2;
  private volatile boolean endSeen;

  Site(int port, String flag, Desk desk) {
    this.listener = new Listener("127.0.0.1", port, flag);
    this.gate = new Gate(listener.port());
    this.desk = desk;
  }

  /** {@code rest} answers the admitted requests that are not about the current run. */
  void serve(
      Function<Request, Reply> rest, boolean workbench, Function<Session, Optional<String>> names) {
    String page = Pages.console();
    Function<Request, Reply> routes =
        request ->
            switch (route(request)) {
              case "GET /" -> Reply.html(page);
              case "GET /state" -> state(Fields.of(request.uri().getRawQuery()), workbench, names);
              case "POST /stop" -> stop();
              case "POST /steer" -> steer(Fields.of(new String(request.body(), UTF_8)));
              default -> rest.apply(request);
            };
    listener.serve(
        request -> {
          try {
            return gate.refusal(request).orElseGet(() -> routes.apply(request));
          } catch (BadInput e) {
            return Reply.text(400, String.valueOf(e.getMessage()));
          } catch (RuntimeException e) {
            e.printStackTrace(System.err);
            return Reply.text(500, "Proofload itself failed. Its terminal has the details.");
          }
        });
  }

  static String route(Request request) {
    return request.method() + " " + request.uri().getRawPath();
  }

  String link() {
    return gate.link();
  }

  /** Nanoseconds since a page asked, if it has yet to see the run's end. */
  Optional<Long> awaitingEndFor() {
    return endSeen ? Optional.empty() : Optional.of(System.nanoTime() - lastAsked);
  }

  private Reply state(Fields query, boolean workbench, Function<Session, Optional<String>> names) {
    Desk.Standing now = desk.standing();
    boolean over = now.stage() == Desk.Stage.OVER;
    int page = (int) query.number("page");
    Reply reply =
        Reply.json(
            new State(
                workbench,
                now.serial(),
                now.stage(),
                now.mistake(),
                over ? now.session().flatMap(names).orElse("") : "",
                now.session().map(Session::view).orElse(null),
                now.session()
                    .map(it -> it.users().page(query.get("find"), query.get("order"), page))
                    .orElse(null)));
    lastAsked = System.nanoTime();
    endSeen = over;
    return reply;
  }

  private Reply stop() {
    desk.stop("The run was stopped from the console.");
    return DONE;
  }

  private Reply steer(Fields form) {
    if (form.get("level").isBlank()) {
      throw new BadInput("Give the new number of users, or the new rate.");
    }
    desk.standing()
        .session()
        .orElseThrow(() -> new BadInput("No run is under way."))
        .steer((int) form.number("scenario"), form.number("level"));
    return DONE;
  }

  @Override
  public void close() {
    listener.close();
  }
}
