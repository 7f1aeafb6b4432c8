package dev.proofload.console.prometheus;

import java.time.Duration;

/** Tells from Prometheus's scrapes so far how long its next may take to come. */
final class Scrapes {
  /** Prometheus's default interval. */
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private static final Duration SLACK = Duration.ofSeconds(5);

  private boolean awaited;
  private long latest;
  private Duration gap = LONGEST;

  /** {@code last} is whether it got the final figures. */
  synchronized void add(long now, boolean last) {
    gap = awaited ? Duration.ofNanos(Math.min(now - latest, LONGEST.toNanos())) : LONGEST;
    latest = now;
    awaited = !last;
  }

  synchronized Duration patience(long now) {
    return awaited ? gap.plus(SLACK).minusNanos(now - latest) : Duration.ZERO;
  }
}
