package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.figures.Outline;

/** All that the {@link Judge} needs of one phase. */
final class PhaseTotals {
  final Totals totals;
  final AbortRules abortRules;
  final Shortfall shortfall = new Shortfall();
  Outline outline;

  /** The caller adds each interval to {@code totals}, which a run's first phase shares with it. */
  PhaseTotals(Outline outline, Totals totals) {
    this.outline = outline;
    this.totals = totals;
    abortRules = new AbortRules(outline);
  }

  void add(Interval interval) {
    abortRules.add(interval);
    if (outline.scenarios().stream().anyMatch(part -> part.peakRate() > 0)) {
      shortfall.add(outline, interval);
    }
  }
}
