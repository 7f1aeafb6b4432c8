package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.http.wire.Inbox;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Span;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Times the waits for a stream's messages. */
final class Receiver<T> {
  final Instruments instruments;
  private final Session session;
  private final Inbox<T> inbox;
  private final Function<T, String> show;
  final long timeout;

  Receiver(Request request, Inbox<T> inbox, Function<T, String> show) {
    session = request.session;
    instruments = session.instruments;
    timeout = Objects.requireNonNullElse(request.timeout, session.options().timeout).toNanos();
    this.inbox = inbox;
    this.show = show;
  }

  /** A step from {@code first} until a wanted message has arrived. Others are skipped. */
  T step(String name, Runnable first, Predicate<T> wanted) {
    Span span = instruments.begin(name);
    Inbox.Arrival<T> arrival;
    try {
      first.run();
      long deadline = span.start() + timeout;
      do {
        arrival = await(deadline).orElseThrow(this::ending);
        span.count("bytes.received", arrival.size());
        if (arrival.at() > deadline) {
          throw late();
        }
      } while (!wanted.test(arrival.message()));
    } catch (RuntimeException | Error failed) {
      span.fail(failed, instruments.now());
      throw failed;
    }
    span.end(Math.max(span.start(), arrival.at()));
    return arrival.message();
  }

  /** The next message with no step of its own, or nothing if the server has ended the stream. */
  Optional<T> untimed() {
    Optional<Inbox.Arrival<T>> arrival = await(instruments.now() + timeout);
    if (arrival.isEmpty() && !ending().kind().equals(Inbox.COMPLETE)) {
      throw ending();
    }
    arrival.ifPresent(one -> session.user.count("bytes.received", one.size()));
    return arrival.map(Inbox.Arrival::message);
  }

  /** A new one each time, because the engine counts each failure once. */
  Failure ending() {
    Failure why = inbox.ending();
    return why == null
        ? new Failure("connection closed", "The stream has closed")
        : new Failure(why.kind(), String.valueOf(why.getMessage()));
  }

  void close() {
    session.pool.close(inbox);
  }

  private Optional<Inbox.Arrival<T>> await(long deadline) {
    instruments.await(() -> inbox.settled(deadline), Instruments.NEVER);
    if (!inbox.ready()) {
      throw late();
    }
    Inbox.Arrival<T> arrival = inbox.take();
    if (arrival != null && instruments.tracing()) {
      instruments.trace(Trace.text("< ", show.apply(arrival.message()), arrival.size()));
    }
    return Optional.ofNullable(arrival);
  }

  private static Failure late() {
    return Failure.timeout("The awaited message did not come within the timeout");
  }
}
