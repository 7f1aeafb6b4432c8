package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.Contention.Allowance;
import dev.proofload.analysis.compare.Series.Noise;
import java.util.List;

/**
 * A figure to judge.
 *
 * @param worse 1 if a rise is worse, -1 if a fall is
 * @param floor a smaller difference does not count, whatever share of the figure it is
 * @param central whether the runs must rule a slowdown out, and not just fail to show one
 * @param evidence with no test, one of these must have moved by more than its samples' luck
 * @param standsOut whether it moved unlike the many figures of its kind, which share its noise
 * @param contention how much worse a busy machine may have made each side
 */
record Measure(
    String figure,
    Unit unit,
    Series series,
    int worse,
    double floor,
    boolean central,
    Noise noise,
    List<Series> evidence,
    boolean standsOut,
    Allowance contention) {

  /** One of which a rise is worse. */
  static Measure of(String figure, Unit unit, Series series, double floor, boolean central) {
    return new Measure(
        figure,
        unit,
        series,
        1,
        floor,
        central,
        series.betweenRuns(),
        List.of(series),
        false,
        Allowance.NONE);
  }

  Measure worseIfLower() {
    return new Measure(
        figure, unit, series, -1, floor, central, noise, evidence, standsOut, contention);
  }

  Measure given(Noise noise, List<Series> evidence) {
    return new Measure(
        figure, unit, series, worse, floor, central, noise, evidence, standsOut, contention);
  }

  Measure allowing(Allowance contention) {
    return new Measure(
        figure, unit, series, worse, floor, central, noise, evidence, standsOut, contention);
  }

  Measure standingOut(boolean standsOut) {
    return new Measure(
        figure, unit, series, worse, floor, central, noise, evidence, standsOut, contention);
  }
}
