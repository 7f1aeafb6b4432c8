package dev.proofload.rules;

import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;

/** All that the {@link VerdictEvaluator} needs of one phase. */
final class PhaseTotals {
  final Totals totals;
  final FinalAbortCheck abortRules;
  final BacklogCheck backlogCheck = new BacklogCheck();
  PhaseOutline outline;

  /** The caller adds each interval to {@code totals}, which a run's first phase shares with it. */
  PhaseTotals(PhaseOutline outline, Totals totals) {
    this.outline = outline;
    this.totals = totals;
    abortRules = new FinalAbortCheck(outline);
  }

  void add(Interval interval) {
    abortRules.add(interval);
    if (outline.scenarios().stream().anyMatch(part -> part.peakRate() > 0)) {
      backlogCheck.add(outline, interval);
    }
  }
}
