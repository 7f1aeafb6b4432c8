package dev.proofload;

import dev.proofload.text.Durations;
import java.time.Duration;

/**
 * A period of a load in which the level, in users or arrivals per second, changes linearly.
 *
 * @param name what rules call it after {@code during}; empty when it has none
 */
public record Stage(String name, double from, double to, Duration duration) {
  /** The window before the first stage. */
  public static final String WARMUP = "warm-up";

  public Stage {
    if (!(from >= 0 && to >= 0)) {
      throw new BadInput("A load cannot be " + Math.min(from, to) + ". Give 0 or more.");
    }
    if (Durations.check("duration", duration).isZero()) {
      throw new BadInput("A duration of 0 measures nothing. Give a time such as 30s.");
    }
    if (name.equals(WARMUP)) {
      throw new BadInput("A stage is measured, so it cannot be named warm-up. Use a warmup.");
    }
  }

  public static Stage hold(double level, Duration duration) {
    return ramp(level, level, duration);
  }

  public static Stage ramp(double from, double to, Duration duration) {
    return new Stage("", from, to, duration);
  }

  public Stage named(String name) {
    return new Stage(name, from, to, duration);
  }

  public double peak() {
    return Math.max(from, to);
  }
}
