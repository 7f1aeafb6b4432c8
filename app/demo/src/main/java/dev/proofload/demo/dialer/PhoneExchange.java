package dev.proofload.demo.dialer;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A telephone exchange. Some customers answer, and they soon hang up if no operator does. */
final class PhoneExchange {
  static final double ANSWER_RATE = 0.6;

  /** A customer who has picked up, and holds on until a time of {@link System#nanoTime}. */
  record AnsweredCall(long number, long hangsUpAt) {
    boolean hungUp() {
      return System.nanoTime() - hangsUpAt > 0;
    }
  }

  private final ScheduledExecutorService scheduler;
  private final Consumer<AnsweredCall> onAnswered;
  private final AtomicInteger ringing = new AtomicInteger();

  PhoneExchange(ScheduledExecutorService scheduler, Consumer<AnsweredCall> onAnswered) {
    this.scheduler = scheduler;
    this.onAnswered = onAnswered;
  }

  int ringing() {
    return ringing.get();
  }

  void dial(long number) {
    ringing.incrementAndGet();
    var unused = scheduler.schedule(() -> ring(number), millis(60, 140), TimeUnit.NANOSECONDS);
  }

  private void ring(long number) {
    if (ThreadLocalRandom.current().nextDouble() < ANSWER_RATE) {
      onAnswered.accept(new AnsweredCall(number, System.nanoTime() + millis(200, 500)));
    }
    ringing.decrementAndGet();
  }

  private static long millis(long min, long max) {
    return ThreadLocalRandom.current().nextLong(min * 1_000_000, max * 1_000_000);
  }
}
