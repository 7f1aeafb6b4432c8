package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.http.wire.StreamInbox;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Times the waits for a stream's messages. */
final class StreamReceiver<T> {
  final ProtocolContext context;
  private final HttpSession session;
  private final StreamInbox<T> inbox;
  private final Function<T, String> formatter;
  final long timeout;

  StreamReceiver(Request request, StreamInbox<T> inbox, Function<T, String> formatter) {
    session = request.session;
    context = session.context;
    timeout = Objects.requireNonNullElse(request.timeout, session.options().timeout).toNanos();
    this.inbox = inbox;
    this.formatter = formatter;
  }

  /** A step from {@code first} until a wanted message has arrived. Others are skipped. */
  T receiveAsStep(String name, Runnable first, Predicate<T> wanted) {
    StepSpan span = context.begin(name);
    StreamInbox.Received<T> arrival;
    try {
      first.run();
      long deadline = span.start() + timeout;
      do {
        arrival = await(deadline).orElseThrow(this::endFailure);
        span.count("bytes.received", arrival.size());
        if (arrival.at() > deadline) {
          throw timeoutFailure();
        }
      } while (!wanted.test(arrival.message()));
    } catch (RuntimeException | Error failed) {
      span.fail(failed, context.now());
      throw failed;
    }
    span.end(Math.max(span.start(), arrival.at()));
    return arrival.message();
  }

  /** The next message with no step of its own, or nothing if the server has ended the stream. */
  Optional<T> receiveUntimed() {
    Optional<StreamInbox.Received<T>> arrival = await(context.now() + timeout);
    if (arrival.isEmpty() && !endFailure().kind().equals(StreamInbox.COMPLETE)) {
      throw endFailure();
    }
    arrival.ifPresent(one -> session.user.count("bytes.received", one.size()));
    return arrival.map(StreamInbox.Received::message);
  }

  /** A new one each time, because the engine counts each failure once. */
  Failure endFailure() {
    Failure why = inbox.endReason();
    return why == null
        ? new Failure("connection closed", "The stream has closed")
        : new Failure(why.kind(), String.valueOf(why.getMessage()));
  }

  void close() {
    session.pool.close(inbox);
  }

  private Optional<StreamInbox.Received<T>> await(long deadline) {
    context.await(() -> inbox.readyOrTimedOut(deadline), ProtocolContext.NEVER);
    if (!inbox.ready()) {
      throw timeoutFailure();
    }
    StreamInbox.Received<T> arrival = inbox.take();
    if (arrival != null && context.tracing()) {
      context.trace(ExchangeTrace.text("< ", formatter.apply(arrival.message()), arrival.size()));
    }
    return Optional.ofNullable(arrival);
  }

  private static Failure timeoutFailure() {
    return Failure.timeout("The awaited message did not come within the timeout");
  }
}
