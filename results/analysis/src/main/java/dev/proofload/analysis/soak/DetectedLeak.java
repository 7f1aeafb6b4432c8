package dev.proofload.analysis.soak;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * Growth, and the modules that explain it.
 *
 * @param certain false if the gauge dropped once in a way that also fits a slow cycle
 */
record DetectedLeak(SteadyGrowth growth, List<LeakAttribution.Suspect> suspects, boolean certain) {

  /** One module is named only if it accounts for most of the growth. */
  private static final double MIN_MODULE_SHARE = 0.55;

  /** Looks for a leak in a gauge's values after the baseline period. */
  static Optional<DetectedLeak> find(GaugeSegment segment, SteadyGrowth.Threshold threshold) {
    if (segment.size() < SteadyGrowth.MIN_SAMPLES) {
      return Optional.empty();
    }
    return findContinuous(segment, threshold)
        .or(() -> GaugeDrop.find(segment).flatMap(d -> findAcrossDrop(d, segment, threshold)));
  }

  private static Optional<DetectedLeak> findAcrossDrop(
      GaugeDrop drop, GaugeSegment segment, SteadyGrowth.Threshold threshold) {
    return drop.depth() < threshold.amount()
        ? Optional.empty()
        : findContinuous(drop.removeFrom(segment), threshold)
            .map(
                leak ->
                    new DetectedLeak(
                        leak.growth, leak.suspects, !drop.couldRecur(segment, leak.growth)));
  }

  private static Optional<DetectedLeak> findContinuous(
      GaugeSegment segment, SteadyGrowth.Threshold threshold) {
    Optional<SteadyGrowth> steady = SteadyGrowth.find(segment, segment.time(), threshold);
    GaugeSegment since = steady.map(growth -> segment.from(growth.start())).orElse(segment);
    double perSecond = steady.map(SteadyGrowth::perSecond).orElseGet(() -> slope(segment));
    if (perSecond * (segment.time()[segment.size() - 1] - since.time()[0])
        < threshold.amount() / 2) {
      return steady.map(growth -> new DetectedLeak(growth, List.of(), true));
    }
    List<LeakAttribution.Suspect> suspects = LeakAttribution.suspects(since, perSecond);
    if (suspects.isEmpty()) {
      return steady.map(growth -> new DetectedLeak(growth, suspects, true));
    }
    // A module leaks only while it runs, so its leak is steady against that module's running time,
    // not against wall time.
    double[] clock = new double[segment.size()];
    for (LeakAttribution.Suspect suspect : suspects) {
      double[] ran = segment.runTimes().getOrDefault(suspect.module(), segment.time());
      Arrays.setAll(clock, i -> clock[i] + ran[i]);
    }
    // Growth that tracks a randomly scheduled module is no coincidence, so it need not also be
    // steady.
    return SteadyGrowth.find(segment, clock, threshold)
        .or(() -> steady)
        .or(
            () ->
                WeakUptrend.find(segment, clock)
                    .filter(up -> up.isLeak(threshold))
                    .map(WeakUptrend::growth))
        .map(growth -> new DetectedLeak(growth, suspects, true));
  }

  Optional<String> module() {
    return suspects.size() == 1 && suspects.getFirst().share() >= MIN_MODULE_SHARE
        ? Optional.of(suspects.getFirst().module())
        : Optional.empty();
  }

  private static double slope(GaugeSegment segment) {
    SimpleRegression line = new SimpleRegression();
    for (int i = 0; i < segment.size(); i++) {
      line.addData(segment.time()[i], segment.mean()[i]);
    }
    return line.getSlope();
  }
}
