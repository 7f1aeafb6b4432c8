package dev.proofload.console.prometheus;

import java.time.Duration;

/** Estimates from past scrapes how long to wait for the next one. */
final class ScrapeTracker {
  /** Prometheus's default interval. */
  private static final Duration MAX_INTERVAL = Duration.ofMinutes(1);

  private static final Duration MARGIN = Duration.ofSeconds(5);

  private boolean expectsScrape;
  private long lastScrapeAt;
  private Duration interval = MAX_INTERVAL;

  /** Records a scrape. {@code last} is whether it got the final metrics. */
  synchronized void add(long now, boolean last) {
    interval =
        expectsScrape
            ? Duration.ofNanos(Math.min(now - lastScrapeAt, MAX_INTERVAL.toNanos()))
            : MAX_INTERVAL;
    lastScrapeAt = now;
    expectsScrape = !last;
  }

  synchronized Duration lingerTime(long now) {
    return expectsScrape ? interval.plus(MARGIN).minusNanos(now - lastScrapeAt) : Duration.ZERO;
  }
}
