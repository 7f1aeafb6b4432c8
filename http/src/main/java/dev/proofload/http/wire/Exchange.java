package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Reply;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, on their way between a user and the loop. The loop owns it from {@link
 * Pool#submit} until it is {@link #done}; only then may the user read the outcome.
 */
public final class Exchange {
  final Message message;
  final Route route;
  final long deadline;
  final int bodyLimit;
  final @Nullable Inbox<?> inbox;
  private final Thread user = Thread.currentThread();
  @Nullable Connection connection;
  boolean retried;

  // Its neighbours among its pool's open exchanges.
  @Nullable Exchange newer;
  @Nullable Exchange older;

  private volatile boolean done;

  @Nullable Reply reply;
  @Nullable Failure failure;
  long endedAt;
  long firstByteAt;
  boolean answered;
  long connectNanos = -1;
  long tlsNanos = -1;
  long sent;
  long received;
  int retries;

  /**
   * An exchange for the calling thread to wait on.
   *
   * @param inbox takes over the connection if the server agrees to a stream
   */
  public Exchange(
      Message message, Route route, long deadline, int bodyLimit, @Nullable Inbox<?> inbox) {
    this.message = message;
    this.route = route;
    this.deadline = deadline;
    this.bodyLimit = bodyLimit;
    this.inbox = inbox;
  }

  public boolean done() {
    return done;
  }

  public Message message() {
    return message;
  }

  public boolean replied() {
    return failure == null;
  }

  /** The whole reply, or throws the failure that came instead. */
  public Reply reply() {
    if (failure != null) {
      throw failure;
    } else if (reply == null) {
      throw new IllegalStateException("No reply yet");
    }
    return reply;
  }

  public long endedAt() {
    return endedAt;
  }

  /** Of the final reply, not of an interim one such as 100 or 103. */
  public long firstByteAt() {
    return firstByteAt;
  }

  /** Negative when it reused a connection. */
  public long connectNanos() {
    return connectNanos;
  }

  /** Negative when there was no handshake. */
  public long tlsNanos() {
    return tlsNanos;
  }

  public long sent() {
    return sent;
  }

  public long received() {
    return received;
  }

  public int retries() {
    return retries;
  }

  Origin origin() {
    return message.url().origin();
  }

  void finish(@Nullable Failure failure, long now) {
    // Its own copy: a connection fails many exchanges, and the engine lists each failure once.
    this.failure =
        failure == null ? null : new Failure(failure.kind(), String.valueOf(failure.getMessage()));
    endedAt = now;
    connection = null;
    done = true;
    LockSupport.unpark(user);
  }
}
