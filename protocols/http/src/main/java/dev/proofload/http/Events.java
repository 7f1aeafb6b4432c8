package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.wire.SseInbox;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** A stream of server-sent events, on a connection of its own. It closes with its session. */
public final class Events implements AutoCloseable {
  /**
   * One event.
   *
   * @param name {@code message} unless the server named it
   * @param id the last id that the server gave, or empty
   */
  public record Event(String name, String id, String data) {}

  private static final String MEDIA_TYPE = "text/event-stream";
  private static final HeaderFields UNCOMPRESSED =
      HeaderFields.NONE.plus("Accept-Encoding", "identity");

  private final StreamReceiver<Event> receiver;

  Events(Request request) {
    SseInbox<Event> inbox = new SseInbox<>(request.session.options().maxBody, Event::new);
    receiver = new StreamReceiver<>(request, inbox, event -> event.name() + ": " + event.data());
    HeaderFields extra =
        hasAccept(request) ? UNCOMPRESSED : UNCOMPRESSED.plus("Accept", MEDIA_TYPE);
    new HttpCall(request, inbox, extra).withHandshakeCheck(Events::checkHandshake).run();
  }

  /** A session's Accept that leaves events out is meant for its other requests. */
  private static boolean hasAccept(Request request) {
    return request.hasHeader("Accept")
        || request.session.options().headers.all("Accept").stream()
            .anyMatch(types -> types.toLowerCase(Locale.ROOT).contains(MEDIA_TYPE));
  }

  /** Waits for the next event, as a step. */
  public Event receive(String step) {
    return receive(step, event -> true);
  }

  /** Waits for an event that matches, as a step, and skips the others. */
  public Event receive(String step, Predicate<Event> wanted) {
    return receiver.receiveAsStep(step, () -> {}, wanted);
  }

  /** Waits for the next event with no step of its own. Empty once the server ends the stream. */
  public Optional<Event> next() {
    return receiver.receiveUntimed();
  }

  @Override
  public void close() {
    receiver.close();
  }

  private static void checkHandshake(Response response) {
    if (response.status() != 200) {
      throw response.statusFailure();
    }
    String type = response.find(Lookup.header("Content-Type")).orElse("missing");
    if (!type.toLowerCase(Locale.ROOT).startsWith(MEDIA_TYPE)) {
      throw new Failure("not an event stream", "The response's Content-Type is " + type);
    }
  }
}
