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
public abstract class Inbox<T> {
  /** A message, with its size and the time at which it was whole. */
  public record Arrival<T>(T message, int size, long at) {}

  /** The kind of {@link #ending} when nothing went wrong. */
  public static final String COMPLETE = "stream ended";

  private static final int MOST_WAITING = 1 << 20;
  private static final int OVERHEAD = 128;

  final int limit;
  private final Queue<Arrival<T>> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicLong waiting = new AtomicLong();
  private volatile @Nullable Link link;
  private volatile @Nullable Thread reader;
  private volatile @Nullable Failure ending;

  // One timer serves every wait. It stays set when they end, so most never touch it.
  private volatile long alarmAt = Long.MAX_VALUE;
  private @Nullable Future<?> alarm;

  Inbox(int limit) {
    this.limit = limit;
  }

  /** Whether a status means that the server agrees to the stream. */
  public abstract boolean opensOn(int status);

  /** Takes bytes of the reply's body. */
  void read(ByteBuf bytes) {}

  /** Takes over the channel at the end of the reply, if this kind of stream goes on after it. */
  boolean upgrade(Link link, ByteBuf rest) {
    return false;
  }

  /** Tells the server that the stream is about to close. */
  void takeLeave(Link link) {}

  /** Whether {@link #take} has something to say. */
  public final boolean ready() {
    return !arrivals.isEmpty() || ending != null;
  }

  /** Whether it is {@link #ready} or the deadline has passed. The caller is unparked when it is. */
  public final boolean settled(long deadline) {
    reader = Thread.currentThread();
    if (ready()) {
      return true;
    }
    Pool pool = link().pool;

    boolean late = pool.now() >= deadline;
    if (!late && deadline < alarmAt) {
      alarmAt = deadline;
      pool.later(() -> arm(pool, deadline));
    }
    return late;
  }

  private void arm(Pool pool, long deadline) {
    disarm();
    if (ending == null) {
      Runnable ring =
          () -> {
            alarmAt = Long.MAX_VALUE;
            LockSupport.unpark(reader);
          };
      alarm = pool.transport.loop.schedule(ring, deadline - pool.now(), TimeUnit.NANOSECONDS);
    }
  }

  private void disarm() {
    if (alarm != null) {
      alarm.cancel(false);
    }
  }

  /** The next message once {@link #ready}, or null after the last. */
  public final @Nullable Arrival<T> take() {
    Arrival<T> next = arrivals.poll();
    if (next != null) {
      int weight = next.size + OVERHEAD;
      long left = waiting.addAndGet(-weight);
      if (left <= MOST_WAITING && left + weight > MOST_WAITING) {
        link().pool.later(this::throttle);
      }
    }
    return next;
  }

  /** Why the stream ended, or null while it is open. */
  public final @Nullable Failure ending() {
    return ending;
  }

  final void close() {
    Link open = link;
    if (open != null && ending == null) {
      takeLeave(open);
    }
    end(new Failure(Troubles.CLOSED, "The scenario had closed the stream"));
    if (open != null) {
      open.close();
    }
  }

  final void attach(Link link) {
    this.link = link;
  }

  final Link link() {
    Link open = link;
    if (open == null) {
      throw new IllegalStateException("The stream is not open");
    }
    return open;
  }

  final void deliver(T message, int size) {
    waiting.addAndGet(size + OVERHEAD);
    arrivals.add(new Arrival<>(message, size, link().pool.now()));
    throttle();
    LockSupport.unpark(reader);
  }

  /** Ends it in good order. */
  final void complete() {
    end(new Failure(COMPLETE, "The server ended the stream"));
  }

  final void end(Failure why) {
    if (ending == null) {
      ending = why;
    }
    disarm();
    LockSupport.unpark(reader);
  }

  private void throttle() {
    link().channel.config().setAutoRead(waiting.get() <= MOST_WAITING);
  }
}
