package dev.proofload.demo.dialer;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A telephone exchange, whose customers answer or not, and soon hang up on silence. */
final class Exchange {
  static final double ANSWERING = 0.6;

  /** A customer who has picked up, and holds on until a time of {@link System#nanoTime}. */
  record Answer(long number, long until) {
    boolean hungUp() {
      return System.nanoTime() - until > 0;
    }
  }

  private final ScheduledExecutorService clock;
  private final Consumer<Answer> answered;
  private final AtomicInteger ringing = new AtomicInteger();

  Exchange(ScheduledExecutorService clock, Consumer<Answer> answered) {
    this.clock = clock;
    this.answered = answered;
  }

  int ringing() {
    return ringing.get();
  }

  void dial(long number) {
    ringing.incrementAndGet();
    var unused = clock.schedule(() -> ring(number), millis(60, 140), TimeUnit.NANOSECONDS);
  }

  private void ring(long number) {
    if (ThreadLocalRandom.current().nextDouble() < ANSWERING) {
      answered.accept(new Answer(number, System.nanoTime() + millis(200, 500)));
    }
    ringing.decrementAndGet();
  }

  private static long millis(long least, long most) {
    return ThreadLocalRandom.current().nextLong(least * 1_000_000, most * 1_000_000);
  }
}
