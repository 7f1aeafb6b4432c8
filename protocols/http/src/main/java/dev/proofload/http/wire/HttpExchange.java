package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, on their way between a user and the loop. The loop owns it from {@link
 * ConnectionPool#submit} until it is {@link #done}; only then may the user read the outcome.
 */
public final class HttpExchange {
  final WireRequest request;
  final Route route;
  final long deadline;
  final int bodyLimit;
  final @Nullable StreamInbox<?> inbox;
  private final Thread user = Thread.currentThread();
  @Nullable PooledConnection connection;
  boolean retried;

  // Its neighbours among its pool's open exchanges.
  @Nullable HttpExchange newer;
  @Nullable HttpExchange older;

  private volatile boolean done;

  @Nullable WireResponse response;
  @Nullable Failure failure;
  long endedAt;
  long firstByteAt;
  boolean gotFirstByte;
  long connectNanos = -1;
  long tlsNanos = -1;
  long bytesSent;
  long bytesReceived;
  int retries;

  /**
   * An exchange for the calling thread to wait on.
   *
   * @param inbox takes over the connection if the server agrees to a stream
   */
  public HttpExchange(
      WireRequest request,
      Route route,
      long deadline,
      int bodyLimit,
      @Nullable StreamInbox<?> inbox) {
    this.request = request;
    this.route = route;
    this.deadline = deadline;
    this.bodyLimit = bodyLimit;
    this.inbox = inbox;
  }

  public boolean done() {
    return done;
  }

  public WireRequest request() {
    return request;
  }

  public boolean succeeded() {
    return failure == null;
  }

  /** The whole reply, or throws the failure that came instead. */
  public WireResponse response() {
    if (failure != null) {
      throw failure;
    } else if (response == null) {
      throw new IllegalStateException("No reply yet");
    }
    return response;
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

  public long bytesSent() {
    return bytesSent;
  }

  public long bytesReceived() {
    return bytesReceived;
  }

  public int retries() {
    return retries;
  }

  Origin origin() {
    return request.url().origin();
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
