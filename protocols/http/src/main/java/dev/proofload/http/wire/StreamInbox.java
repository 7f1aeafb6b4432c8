package dev.proofload.http.wire;

import dev.proofload.Failure;
import io.netty.buffer.ByteBuf;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a stream, on their way from the loop to a user. When the user falls behind, the
 * connection stops reading, so memory stays flat.
 */
public abstract class StreamInbox<T> {
  /** A message, with its size and the time at which it was whole. */
  public record Received<T>(T message, int size, long at) {}

  /** The kind of {@link #endReason} when nothing went wrong. */
  public static final String COMPLETE = "stream ended";

  private static final int MAX_QUEUED_BYTES = 1 << 20;
  private static final int MESSAGE_OVERHEAD_BYTES = 128;

  final int limit;
  private final Queue<Received<T>> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private volatile @Nullable OpenConnection link;
  private volatile @Nullable Thread reader;
  private volatile @Nullable Failure endReason;

  // One timer serves every wait. It stays set when they end, so most never touch it.
  private volatile long timerAt = Long.MAX_VALUE;
  private @Nullable Future<?> timer;

  StreamInbox(int limit) {
    this.limit = limit;
  }

  /** Whether a status means that the server agrees to the stream. */
  public abstract boolean opensOn(int status);

  /** Takes bytes of the reply's body. */
  void read(ByteBuf bytes) {}

  /** Takes over the channel at the end of the reply, if this kind of stream goes on after it. */
  boolean upgrade(OpenConnection link, ByteBuf rest) {
    return false;
  }

  /** Tells the server that the stream is about to close. */
  void sendClose(OpenConnection link) {}

  /** Whether {@link #take} can return without waiting. */
  public final boolean ready() {
    return !queue.isEmpty() || endReason != null;
  }

  /** Whether it is {@link #ready} or the deadline has passed. The caller is unparked when it is. */
  public final boolean readyOrTimedOut(long deadline) {
    reader = Thread.currentThread();
    if (ready()) {
      return true;
    }
    ConnectionPool pool = link().pool;

    boolean timedOut = pool.now() >= deadline;
    if (!timedOut && deadline < timerAt) {
      timerAt = deadline;
      pool.runOnLoop(() -> startTimer(pool, deadline));
    }
    return timedOut;
  }

  private void startTimer(ConnectionPool pool, long deadline) {
    cancelTimer();
    if (endReason == null) {
      Runnable onTimeout =
          () -> {
            timerAt = Long.MAX_VALUE;
            LockSupport.unpark(reader);
          };
      timer = pool.transport.loop.schedule(onTimeout, deadline - pool.now(), TimeUnit.NANOSECONDS);
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** The next message once {@link #ready}, or null after the last. */
  public final @Nullable Received<T> take() {
    Received<T> next = queue.poll();
    if (next != null) {
      int weight = next.size + MESSAGE_OVERHEAD_BYTES;
      long left = queuedBytes.addAndGet(-weight);
      if (left <= MAX_QUEUED_BYTES && left + weight > MAX_QUEUED_BYTES) {
        link().pool.runOnLoop(this::throttle);
      }
    }
    return next;
  }

  /** Why the stream ended, or null while it is open. */
  public final @Nullable Failure endReason() {
    return endReason;
  }

  final void close() {
    OpenConnection open = link;
    if (open != null && endReason == null) {
      sendClose(open);
    }
    end(new Failure(NetworkErrors.CLOSED, "The scenario had closed the stream"));
    if (open != null) {
      open.close();
    }
  }

  final void attach(OpenConnection link) {
    this.link = link;
  }

  final OpenConnection link() {
    OpenConnection open = link;
    if (open == null) {
      throw new IllegalStateException("The stream is not open");
    }
    return open;
  }

  final void deliver(T message, int size) {
    queuedBytes.addAndGet(size + MESSAGE_OVERHEAD_BYTES);
    queue.add(new Received<>(message, size, link().pool.now()));
    throttle();
    LockSupport.unpark(reader);
  }

  /** Closes the stream cleanly. */
  final void complete() {
    end(new Failure(COMPLETE, "The server ended the stream"));
  }

  final void end(Failure why) {
    if (endReason == null) {
      endReason = why;
    }
    cancelTimer();
    LockSupport.unpark(reader);
  }

  private void throttle() {
    link().channel.config().setAutoRead(queuedBytes.get() <= MAX_QUEUED_BYTES);
  }
}
