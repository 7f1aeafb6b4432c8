package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.Contention.Allowance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hipparchus.distribution.continuous.TDistribution;
import org.jspecify.annotations.Nullable;

/** Gives each figure of one comparison its verdict. */
final class Referee {
  /** The chance, over all figures together, of an interval that misses the truth. */
  static final double RISK = 0.05;

  /** With no test, fewer samples a side prove nothing. */
  static final int FEWEST_SAMPLES = 10;

  /** Doubt about something so rare, beside things that are not, holds nothing up. */
  private static final int RARE = 30;

  /** The note on a figure that a busy machine leaves in doubt. */
  static final String BUSY = "the machine was busy";

  private static final int GROSS = 3;

  /** What the noise between two runs commonly adds to a change, when it could not be measured. */
  private static final double UNKNOWN_NOISE = 0.1;

  private record Quantile(double freedom, double tail) {}

  private final double tolerance;
  private final boolean comparable;
  private final double tail;
  private final long mostSamples;
  private final boolean anyCentral;
  private final Map<Quantile, Double> quantiles = new HashMap<>();

  Referee(List<Measure> all, double tolerance, boolean comparable) {
    this.tolerance = tolerance;
    this.comparable = comparable;
    tail = RISK / 2 / Math.max(1, all.size()); // Bonferroni's, which holds for related figures.
    mostSamples = all.stream().mapToLong(m -> m.series().samples()).max().orElse(0);
    anyCentral = all.stream().anyMatch(Measure::central);
  }

  Change judge(Measure measure) {
    Series series = measure.series();
    boolean test = series.allowsTest();
    double before = series.before();
    double difference = series.after() - before;
    double allowed = Math.max(tolerance * Math.abs(before), measure.floor()) * (1 + 1e-9);
    double error = series.error(measure.noise());
    double margin = test ? error * quantile(measure.noise().freedom(), tail) : Double.NaN;
    boolean few = !test && series.samples() < FEWEST_SAMPLES;
    boolean large = Math.abs(difference) > allowed;
    boolean worse = difference * measure.worse() > 0;
    boolean shown =
        large
            && (test
                ? Math.abs(series.shift()) > margin
                : few ? gross(series) : beatsLuck(measure) && isClear(measure));

    Shift verdict = Shift.SAME;
    String note = "";
    if (!comparable) {
      verdict = Shift.INCONCLUSIVE;
    } else if (shown && Math.abs(difference) - contention(measure, worse) > allowed) {
      verdict = worse ? Shift.SLOWER : Shift.FASTER;
    } else if ((shown && worse) || (!test && mayHideDoubling(measure))) {
      verdict = Shift.INCONCLUSIVE;
      note = BUSY;
    } else if (large && worse) {
      verdict = Shift.INCONCLUSIVE;
      note = few ? "too few samples" : "may be noise";
    } else if (test && measure.central() && worstCase(measure, error) > allowed) {
      verdict = Shift.INCONCLUSIVE;
      note = "too noisy to tell";
    } else if (large) {
      note = few ? "too few samples" : "may be noise";
    } else if (Math.abs(difference) > tolerance * Math.abs(before) * (1 + 1e-9)) {
      note = "too small to count";
    }
    return new Change(
        measure.figure(),
        measure.unit(),
        verdict,
        before,
        series.after(),
        share(series.after(), before),
        share(series.moved(-margin), before),
        share(series.moved(margin), before),
        note,
        difference == 0 ? 0 : measure.worse() * difference / Math.abs(before),
        verdict != Shift.INCONCLUSIVE || holdsUp(measure, note.equals(BUSY)));
  }

  /** How much of a change a busy machine explains. A test has measured what both sides share. */
  private static double contention(Measure measure, boolean worse) {
    Allowance added = measure.contention();
    double ofWorse = worse ? added.candidate() : added.reference();
    double ofBetter = worse ? added.reference() : added.candidate();
    return measure.series().allowsTest() ? Math.max(0, ofWorse - ofBetter) : ofWorse;
  }

  /** A reference from a busier machine flatters the candidate. */
  private boolean mayHideDoubling(Measure measure) {
    Series series = measure.series();
    double hidden = measure.contention().masked();
    double undisturbed = Math.max(0, series.before() - hidden);
    return measure.worse() > 0
        && hidden > measure.floor()
        && series.after() - undisturbed
            > Math.max(Math.max(1, tolerance) * undisturbed, measure.floor());
  }

  /** With no test, a change just past the tolerance is as likely to be the machine's mood. */
  private boolean isClear(Measure measure) {
    Series series = measure.series();
    double least = (tolerance + Math.min(tolerance, UNKNOWN_NOISE)) * Math.abs(series.before());
    return measure.standsOut() || Math.abs(series.after() - series.before()) > least;
  }

  /** Where nothing has enough samples, as in a short log, a severalfold change still counts. */
  private boolean gross(Series series) {
    double least = Math.min(series.before(), series.after());
    double most = Math.max(series.before(), series.after());
    return mostSamples < FEWEST_SAMPLES && least > 0 && most >= GROSS * least;
  }

  /** Whether doubt about a figure leaves the whole comparison in doubt. */
  private boolean holdsUp(Measure measure, boolean busy) {
    Series series = measure.series();
    if (series.samples() < Math.min(RARE, mostSamples / 2)) {
      return false;
    }
    // Among many tails and error counts, one always looks worse by the luck of its samples.
    return busy || measure.central() || (series.allowsTest() ? beatsLuck(measure) : !anyCentral);
  }

  /** The greatest harm that the runs leave open. Each figure must pass, so none is corrected. */
  private double worstCase(Measure measure, double error) {
    double reach = measure.worse() * error * quantile(measure.noise().freedom(), RISK);
    return measure.worse() * (measure.series().moved(reach) - measure.series().before());
  }

  private boolean beatsLuck(Measure measure) {
    double direction = Math.signum(measure.series().shift());
    return measure.evidence().stream()
        .anyMatch(
            part ->
                part.shift() * direction
                    > part.samplingError()
                        * quantile(Math.clamp(part.samples() - 1, 1, 200), tail));
  }

  private double quantile(double freedom, double tail) {
    return quantiles.computeIfAbsent(
        new Quantile(freedom, tail),
        key -> new TDistribution(freedom).inverseCumulativeProbability(1 - tail));
  }

  private static @Nullable Double share(double value, double of) {
    double share = (value - of) / Math.abs(of);
    return Double.isFinite(share) ? share : null;
  }
}
