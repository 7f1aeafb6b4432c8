package dev.proofload;

import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** A think time, drawn uniformly from a range. */
public record Think(Duration least, Duration most) {
  public static final Think NONE = of(Duration.ZERO);

  public Think {
    Durations.check("think time", least);
    Durations.check("think time", most);
    if (least.compareTo(most) > 0) {
      throw new BadInput(
          "The think time %s..%s runs backwards. Put the shorter time first."
              .formatted(Durations.format(least), Durations.format(most)));
    }
  }

  public static Think of(Duration time) {
    return new Think(time, time);
  }

  /** Reads {@code 2s} or {@code 1s..3s}. */
  public static Think parse(String text) {
    String[] ends = text.split("\\.\\.", 2);
    return new Think(Durations.parse(ends[0]), Durations.parse(ends[ends.length - 1]));
  }

  public Duration draw(RandomGenerator random) {
    return least.equals(most)
        ? least
        : Duration.ofNanos(random.nextLong(least.toNanos(), most.toNanos() + 1));
  }

  @Override
  public String toString() {
    return Durations.format(least) + (least.equals(most) ? "" : ".." + Durations.format(most));
  }
}
