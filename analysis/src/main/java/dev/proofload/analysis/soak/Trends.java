package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.analysis.soak.SoakAnswer.Health;
import dev.proofload.analysis.soak.SoakAnswer.State;
import dev.proofload.figures.GaugeKey;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The leaks and drifts in a chronicle, worded. */
final class Trends {
  private static final Growth.Least DRIFT = new Growth.Least(1, 0.5);
  private static final double DAY = 86_400;

  /** The share of a leak's least amount from which a rise keeps a soak from passing. */
  private static final double LEAST_SUSPICIOUS = 0.45;

  /** Seconds between two samples that are no gap, however short the run. */
  private static final double SLOWEST_SAMPLE = 5;

  private static final String TOO_FEW =
      "A leak shows only in %s samples after the baseline, at one a second under an even load."
          .formatted(Growth.FEWEST_SAMPLES);

  /** A time in which the load is even and the target is one process, after its baseline. */
  record Stretch(double from, double until) {}

  final List<Finding> findings = new ArrayList<>();
  final List<Health> health = new ArrayList<>();

  private final Chronicle chronicle;
  private final List<String> modules;
  private final double ranFor;

  Trends(Chronicle chronicle, List<String> modules, double ranFor) {
    this.ranFor = ranFor;
    this.chronicle = chronicle;
    this.modules = modules;
  }

  /** The least growth that counts as a leak; nothing for a gauge that cannot leak. */
  private Optional<Growth.Least> least(GaugeKey key) {
    String name = key.name();
    boolean garbage =
        name.equals(GaugeKey.HEAP)
            && (key.probe().matches("self|jmx:.*")
                || chronicle.gauges.containsKey(
                    new GaugeKey(key.probe(), GaugeKey.LIVE_HEAP).key()));
    if (garbage || name.endsWith("_percent") || name.endsWith("/s")) {
      return Optional.empty();
    }
    // Compiled code and classes go on arriving for a long time.
    double amount = name.equals(GaugeKey.NON_HEAP) ? 50 : name.endsWith("_mb") ? 8 : 5;
    return Optional.of(new Growth.Least(amount, 0.05));
  }

  /** The module that a gauge belongs to: a command's own, or the only one that runs. */
  Optional<String> owner(GaugeKey key) {
    return modules.size() == 1 ? Optional.of(modules.getFirst()) : Fact.moduleOf(key, modules);
  }

  /**
   * Judges a gauge. {@code withGarbage} is for a heap that no full collection was seen to clear.
   */
  void leak(GaugeKey key, Trace trace, List<Stretch> stretches, boolean withGarbage) {
    Growth.Least least = least(key).orElse(null);
    if (least == null) {
      return;
    }
    List<Course> courses = courses(trace, stretches);
    Course shown =
        courses.isEmpty() ? chronicle.course(trace, 0, Double.MAX_VALUE) : courses.getFirst();
    Gauge gauge = new Gauge(key, shown);
    Optional<Health> rising = Optional.empty();
    for (Course course : courses) {
      Leak leak = Leak.in(course, least).orElse(null);
      if (leak == null) {
        rising = rising.or(() -> rising(gauge, course, least));
      } else if (!leak.certain()) {
        String why = "It fell once, so it may be a leak or a slow cycle. " + soakFor(0);
        rising = Optional.of(gauge.unclear(leak.growth(), why));
      } else if (withGarbage && Drop.none(course, least.amount())) {
        String why = "No full collection was seen, so it may be garbage. Let the probe force them.";
        rising = Optional.of(gauge.unclear(leak.growth(), why));
      } else {
        findings.add(word(key, leak, course));
        health.add(gauge.health(State.LEAK, leak.growth().perSecond() * 3600, null, null));
        return;
      }
    }
    health.add(
        rising
            .or(() -> unseen(gauge, trace, stretches))
            .orElseGet(
                () -> gauge.health(State.STEADY, null, RateBound.of(shown, least) * 3600, null)));
  }

  /** Growth that is not yet a leak, but would be one within a day at its rate. */
  private Optional<Health> rising(Gauge gauge, Course course, Growth.Least least) {
    if (course.size() < Growth.FEWEST_SAMPLES) {
      return Optional.empty();
    }
    Optional<Uptrend> up =
        Uptrend.in(course, course.time())
            .or(() -> Drop.in(course).flatMap(d -> Uptrend.in(d.undoneIn(course), course.time())));
    return up.filter(found -> found.rise() >= LEAST_SUSPICIOUS * least.amount())
        .map(Uptrend::growth)
        .flatMap(
            growth -> {
              double toShow = least.from(growth.level()) / growth.perSecond();
              String why =
                  "That is too little or too uneven to call a leak. " + soakFor(2 * toShow);
              return toShow > DAY ? Optional.empty() : Optional.of(gauge.unclear(growth, why));
            });
  }

  private String soakFor(double seconds) {
    double atLeast = Math.max(seconds, 3 * ranFor);
    double unit = atLeast > 3 * 3600 ? 3600 : 60;
    return "Soak for %s to tell.".formatted(time(Math.ceil(atLeast / unit) * unit));
  }

  /** Why a gauge that showed no growth still proves nothing. */
  private Optional<Health> unseen(Gauge gauge, Trace trace, List<Stretch> stretches) {
    GaugeKey key = gauge.key();
    // A command is read only while it runs, and a series with labels may come and go.
    boolean expected = Fact.moduleOf(key, modules).isEmpty() && !key.name().endsWith("}");
    int most = 0;
    for (Stretch stretch : stretches) {
      double[] time = chronicle.course(trace, stretch.from(), stretch.until()).time();
      double length = stretch.until() - stretch.from();
      double last = time.length == 0 ? stretch.from() : time[time.length - 1];
      double gap = time.length == 0 ? length : time[0] - stretch.from();
      for (int i = 1; i < time.length; i++) {
        gap = Math.max(gap, time[i] - time[i - 1]);
      }
      boolean endsEarly = stretch.until() - last > Math.max(SLOWEST_SAMPLE, length / 10);
      if (expected && (endsEarly || gap > Math.max(SLOWEST_SAMPLE, length / 2))) {
        String doubt =
            "%s gave no %s for %s, so a leak could have gone unseen."
                .formatted(
                    "The probe " + key.probe(),
                    key.label(),
                    endsEarly ? "the last " + time(stretch.until() - last) : time(gap));
        return Optional.of(gauge.health(State.GAPS, null, null, doubt));
      }
      most = Math.max(most, time.length);
    }
    return most >= Growth.FEWEST_SAMPLES
        ? Optional.empty()
        : Optional.of(gauge.health(State.TOO_FEW_SAMPLES, null, null, expected ? TOO_FEW : null));
  }

  /** A gauge, and the course that its row in the report shows. */
  private record Gauge(GaugeKey key, Course course) {
    Health unclear(Growth growth, String why) {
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
          Arrays.stream(course.floor(), 0, edge).min().orElseThrow(),
          Arrays.stream(course.floor()).skip(course.size() - edge).min().orElseThrow(),
          state,
          perHour,
          rulesOut,
          doubt);
    }
  }

  private Finding word(GaugeKey key, Leak leak, Course course) {
    Growth growth = leak.growth();
    Optional<String> module = owner(key).or(leak::module);
    Double limit = chronicle.limits.get(key.key());
    Double left = limit == null ? null : Math.max(0, limit - growth.level()) / growth.perSecond();
    String what =
        "%s (%s) by %s an hour %s"
            .formatted(
                key.label(),
                key.probe(),
                key.format(growth.perSecond() * 3600),
                since(growth, course));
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

  void drift(String step, Trace trace, List<Stretch> stretches) {
    for (Course course : courses(trace, stretches)) {
      Optional<Growth> found = Growth.in(course, course.time(), DRIFT);
      if (found.isPresent()) {
        Growth growth = found.get();
        double first = Arrays.stream(course.from(growth.start()).floor()).min().orElseThrow();
        String sentence =
            "'%s' drifts: its median latency rose from %s to %s %s."
                .formatted(
                    step,
                    Numbers.millis(first),
                    Numbers.millis(growth.level()),
                    since(growth, course));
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
  private List<Course> courses(Trace trace, List<Stretch> stretches) {
    return stretches.stream()
        .map(stretch -> chronicle.course(trace, stretch.from(), stretch.until()))
        .filter(course -> course.size() > 0)
        .sorted(Comparator.comparingInt(Course::size).reversed())
        .toList();
  }

  private static String since(Growth growth, Course course) {
    return growth.start() == course.time()[0]
        ? "ever since the baseline"
        : "from " + time(growth.start()) + " on";
  }

  private static Finding.Rise rise(String gauge, Growth growth, @Nullable Double hoursLeft) {
    return new Finding.Rise(
        gauge, growth.perSecond() * 3600, growth.end(), growth.level(), hoursLeft);
  }
}
