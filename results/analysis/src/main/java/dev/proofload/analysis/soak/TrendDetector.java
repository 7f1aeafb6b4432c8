package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.analysis.soak.SoakAnswer.Health;
import dev.proofload.analysis.soak.SoakAnswer.State;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds leaks and latency drift in a soak's history, and describes them. */
final class TrendDetector {
  private static final SteadyGrowth.Threshold DRIFT_THRESHOLD = new SteadyGrowth.Threshold(1, 0.5);
  private static final double DAY_SECONDS = 86_400;

  /** A rise of this fraction of the leak threshold is enough to keep a soak from passing. */
  private static final double MIN_SUSPICIOUS_SHARE = 0.45;

  /** A gap between samples of up to this many seconds is always accepted, however short the run. */
  private static final double MAX_SAMPLE_GAP_SECONDS = 5;

  private static final String TOO_FEW_SAMPLES_NOTE =
      "A leak shows only in %s samples after the baseline, at one a second under an even load."
          .formatted(SteadyGrowth.MIN_SAMPLES);

  /** A period of constant load with no restart of the target, after its baseline. */
  record Period(double from, double until) {}

  final List<Finding> findings = new ArrayList<>();
  final List<Health> health = new ArrayList<>();

  private final SoakHistory history;
  private final List<String> modules;
  private final double elapsedSeconds;

  TrendDetector(SoakHistory history, List<String> modules, double elapsedSeconds) {
    this.elapsedSeconds = elapsedSeconds;
    this.history = history;
    this.modules = modules;
  }

  /** The least growth that counts as a leak; nothing for a gauge that cannot leak. */
  private Optional<SteadyGrowth.Threshold> leakThreshold(GaugeKey key) {
    String name = key.name();
    boolean garbage =
        name.equals(GaugeKey.HEAP)
            && (key.probe().matches("self|jmx:.*")
                || history.gauges.containsKey(new GaugeKey(key.probe(), GaugeKey.LIVE_HEAP).key()));
    if (garbage || name.endsWith("_percent") || name.endsWith("/s")) {
      return Optional.empty();
    }
    // Non-heap memory gets a higher threshold, since class loading and JIT compilation go on for a
    // long time.
    double amount = name.equals(GaugeKey.NON_HEAP) ? 50 : name.endsWith("_mb") ? 8 : 5;
    return Optional.of(new SteadyGrowth.Threshold(amount, 0.05));
  }

  /** The module that a gauge belongs to: a command's own, or the only one that runs. */
  Optional<String> owner(GaugeKey key) {
    return modules.size() == 1 ? Optional.of(modules.getFirst()) : Fact.moduleOf(key, modules);
  }

  /**
   * Checks a gauge for a leak. {@code withGarbage} marks a heap on which no full garbage collection
   * was seen.
   */
  void checkLeak(GaugeKey key, BucketedSeries series, List<Period> stretches, boolean withGarbage) {
    SteadyGrowth.Threshold threshold = leakThreshold(key).orElse(null);
    if (threshold == null) {
      return;
    }
    List<GaugeSegment> segments = segments(series, stretches);
    GaugeSegment shown =
        segments.isEmpty() ? history.segment(series, 0, Double.MAX_VALUE) : segments.getFirst();
    Gauge gauge = new Gauge(key, shown);
    Optional<Health> rising = Optional.empty();
    for (GaugeSegment segment : segments) {
      DetectedLeak leak = DetectedLeak.find(segment, threshold).orElse(null);
      if (leak == null) {
        rising = rising.or(() -> suspectedGrowth(gauge, segment, threshold));
      } else if (!leak.certain()) {
        String why = "It fell once, so it may be a leak or a slow cycle. " + durationAdvice(0);
        rising = Optional.of(gauge.unclear(leak.growth(), why));
      } else if (withGarbage && GaugeDrop.neverFalls(segment, threshold.amount())) {
        String why = "No full collection was seen, so it may be garbage. Let the probe force them.";
        rising = Optional.of(gauge.unclear(leak.growth(), why));
      } else {
        findings.add(leakFinding(key, leak, segment));
        health.add(gauge.health(State.LEAK, leak.growth().perSecond() * 3600, null, null));
        return;
      }
    }
    health.add(
        rising
            .or(() -> missingSamples(gauge, series, stretches))
            .orElseGet(
                () ->
                    gauge.health(
                        State.STEADY, null, LeakRateBound.of(shown, threshold) * 3600, null)));
  }

  /** Growth that is not yet a leak, but would be one within a day at its rate. */
  private Optional<Health> suspectedGrowth(
      Gauge gauge, GaugeSegment segment, SteadyGrowth.Threshold threshold) {
    if (segment.size() < SteadyGrowth.MIN_SAMPLES) {
      return Optional.empty();
    }
    Optional<WeakUptrend> up =
        WeakUptrend.find(segment, segment.time())
            .or(
                () ->
                    GaugeDrop.find(segment)
                        .flatMap(d -> WeakUptrend.find(d.removeFrom(segment), segment.time())));
    return up.filter(found -> found.rise() >= MIN_SUSPICIOUS_SHARE * threshold.amount())
        .map(WeakUptrend::growth)
        .flatMap(
            growth -> {
              double toShow = threshold.at(growth.level()) / growth.perSecond();
              String why =
                  "That is too little or too uneven to call a leak. " + durationAdvice(2 * toShow);
              return toShow > DAY_SECONDS
                  ? Optional.empty()
                  : Optional.of(gauge.unclear(growth, why));
            });
  }

  private String durationAdvice(double seconds) {
    double atLeast = Math.max(seconds, 3 * elapsedSeconds);
    double unit = atLeast > 3 * 3600 ? 3600 : 60;
    return "Soak for %s to tell.".formatted(time(Math.ceil(atLeast / unit) * unit));
  }

  /**
   * Reports a gauge that showed no growth, but has too few samples or too long a gap to rule a leak
   * out.
   */
  private Optional<Health> missingSamples(
      Gauge gauge, BucketedSeries series, List<Period> stretches) {
    GaugeKey key = gauge.key();
    // A command is read only while it runs, and a series with labels may come and go.
    boolean expected = Fact.moduleOf(key, modules).isEmpty() && !key.name().endsWith("}");
    int maxSamples = 0;
    for (Period period : stretches) {
      double[] time = history.segment(series, period.from(), period.until()).time();
      double length = period.until() - period.from();
      double last = time.length == 0 ? period.from() : time[time.length - 1];
      double gap = time.length == 0 ? length : time[0] - period.from();
      for (int i = 1; i < time.length; i++) {
        gap = Math.max(gap, time[i] - time[i - 1]);
      }
      boolean endsEarly = period.until() - last > Math.max(MAX_SAMPLE_GAP_SECONDS, length / 10);
      if (expected && (endsEarly || gap > Math.max(MAX_SAMPLE_GAP_SECONDS, length / 2))) {
        String doubt =
            "%s gave no %s for %s, so a leak could have gone unseen."
                .formatted(
                    "The probe " + key.probe(),
                    key.label(),
                    endsEarly ? "the last " + time(period.until() - last) : time(gap));
        return Optional.of(gauge.health(State.GAPS, null, null, doubt));
      }
      maxSamples = Math.max(maxSamples, time.length);
    }
    return maxSamples >= SteadyGrowth.MIN_SAMPLES
        ? Optional.empty()
        : Optional.of(
            gauge.health(
                State.TOO_FEW_SAMPLES, null, null, expected ? TOO_FEW_SAMPLES_NOTE : null));
  }

  /** A gauge, and the segment that its row in the report shows. */
  private record Gauge(GaugeKey key, GaugeSegment course) {
    Health unclear(SteadyGrowth growth, String why) {
      double perHour = growth.perSecond() * 3600;
      String doubt =
          "The %s (%s) grew by %s an hour. %s"
              .formatted(key.label(), key.probe(), key.format(perHour), why);
      return health(State.UNCLEAR, perHour, null, doubt);
    }

    Health health(
        State state, @Nullable Double perHour, @Nullable Double rulesOut, @Nullable String doubt) {
      int edge = Math.ceilDiv(course.size(), 10);
      return new Health(
          key.key(),
          Arrays.stream(course.minima(), 0, edge).min().orElseThrow(),
          Arrays.stream(course.minima()).skip(course.size() - edge).min().orElseThrow(),
          state,
          perHour,
          rulesOut,
          doubt);
    }
  }

  private Finding leakFinding(GaugeKey key, DetectedLeak leak, GaugeSegment segment) {
    SteadyGrowth growth = leak.growth();
    Optional<String> module = owner(key).or(leak::module);
    Double limit = history.limits.get(key.key());
    Double left = limit == null ? null : Math.max(0, limit - growth.level()) / growth.perSecond();
    String what =
        "%s (%s) by %s an hour %s"
            .formatted(
                key.label(),
                key.probe(),
                key.format(growth.perSecond() * 3600),
                describeStart(growth, segment));
    String end =
        limit == null || left == null
            ? ""
            : ", and would reach the limit of %s in %s".formatted(key.format(limit), time(left));
    List<String> suspects = leak.suspects().stream().map(s -> "'" + s.module() + "'").toList();
    String blame =
        modules.isEmpty()
            ? ""
            : suspects.isEmpty()
                ? " The module is unknown: no module's running time explains it."
                : " The module is unknown: part of it follows "
                    + String.join(" and ", suspects)
                    + ".";
    return new Finding(
        Finding.Kind.LEAK,
        module.orElse(null),
        module.isPresent()
            ? "'%s' leaks: it raised %s%s.".formatted(module.get(), what, end)
            : "A leak raised %s%s.%s".formatted(what, end, blame),
        growth.start(),
        rise(key.key(), growth, left == null ? null : left / 3600));
  }

  void checkDrift(String step, BucketedSeries series, List<Period> stretches) {
    for (GaugeSegment segment : segments(series, stretches)) {
      Optional<SteadyGrowth> found = SteadyGrowth.find(segment, segment.time(), DRIFT_THRESHOLD);
      if (found.isPresent()) {
        SteadyGrowth growth = found.get();
        double first = Arrays.stream(segment.from(growth.start()).minima()).min().orElseThrow();
        String sentence =
            "'%s' drifts: its median latency rose from %s to %s %s."
                .formatted(
                    step,
                    Numbers.millis(first),
                    Numbers.millis(growth.level()),
                    describeStart(growth, segment));
        findings.add(
            new Finding(
                Finding.Kind.DRIFT,
                modules.contains(step) ? step : null,
                sentence,
                growth.start(),
                rise(step, growth, null)));
        return;
      }
    }
  }

  /** The longest first. */
  private List<GaugeSegment> segments(BucketedSeries series, List<Period> stretches) {
    return stretches.stream()
        .map(period -> history.segment(series, period.from(), period.until()))
        .filter(segment -> segment.size() > 0)
        .sorted(Comparator.comparingInt(GaugeSegment::size).reversed())
        .toList();
  }

  private static String describeStart(SteadyGrowth growth, GaugeSegment segment) {
    return growth.start() == segment.time()[0]
        ? "ever since the baseline"
        : "from " + time(growth.start()) + " on";
  }

  private static Finding.Rise rise(String gauge, SteadyGrowth growth, @Nullable Double hoursLeft) {
    return new Finding.Rise(
        gauge, growth.perSecond() * 3600, growth.end(), growth.level(), hoursLeft);
  }
}
