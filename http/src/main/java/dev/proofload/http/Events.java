package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.http.message.Fields;
import dev.proofload.http.wire.EventInbox;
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

  private static final String TYPE = "text/event-stream";
  private static final Fields UNCOMPRESSED = Fields.NONE.plus("Accept-Encoding", "identity");

  private final Receiver<Event> receiver;

  Events(Request request) {
    EventInbox<Event> inbox = new EventInbox<>(request.session.options().maxBody, Event::new);
    receiver = new Receiver<>(request, inbox, event -> event.name() + ": " + event.data());
    Fields extra = hasAccept(request) ? UNCOMPRESSED : UNCOMPRESSED.plus("Accept", TYPE);
    new Call(request, inbox, extra).requiring(Events::checkOpening).run();
  }

  /** A session's Accept that leaves events out is meant for its other requests. */
  private static boolean hasAccept(Request request) {
    return request.hasHeader("Accept")
        || request.session.options().headers.all("Accept").stream()
            .anyMatch(types -> types.toLowerCase(Locale.ROOT).contains(TYPE));
  }

  /** Waits for the next event, as a step. */
  public Event receive(String step) {
    return receive(step, event -> true);
  }

  /** Waits for an event that matches, as a step, and skips the others. */
  public Event receive(String step, Predicate<Event> wanted) {
    return receiver.step(step, () -> {}, wanted);
  }

  /** Waits for the next event with no step of its own. Empty once the server ends the stream. */
  public Optional<Event> next() {
    return receiver.untimed();
  }

  @Override
  public void close() {
    receiver.close();
  }

  private static void checkOpening(Response response) {
    if (response.status() != 200) {
      throw response.unexpected();
    }
    String type = response.find(Lookup.header("Content-Type")).orElse("missing");
    if (!type.toLowerCase(Locale.ROOT).startsWith(TYPE)) {
      throw new Failure("not an event stream", "The response's Content-Type is " + type);
    }
  }
}
