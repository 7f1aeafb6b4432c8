package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.Rule;
import dev.proofload.figures.GaugeKey;
import dev.proofload.text.Numbers;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The course of each probe's gauges, in a few numbers. */
final class GaugeTotals {
  private static final class Course {
    final DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    final GaugeKey key;
    final double first;
    double last;
    double lastAt;
    double longestGap;
    @Nullable Double limit;

    Course(GaugeKey key, double first) {
      this.key = key;
      this.first = first;
    }

    Result.Gauge result() {
      return new Result.Gauge(
          key.probe(),
          key.name(),
          first,
          all.getMin(),
          all.getAverage(),
          all.getMax(),
          last,
          limit);
    }
  }

  private final Map<String, Course> courses = new TreeMap<>();

  private final Map<String, Double> firstHeard = new TreeMap<>();
  private double seconds;

  void add(Interval interval) {
    Map<String, Double> gauges = interval.gauges();
    seconds += interval.measured();
    gauges.forEach(
        (name, value) ->
            GaugeKey.parse(name)
                .ifPresent(
                    key -> {
                      Course course = courses.computeIfAbsent(name, k -> new Course(key, value));
                      // A gauge may appear late, but its probe must not have been silent until
                      // then.
                      double gap =
                          course.all.getCount() > 0
                              ? seconds - course.lastAt
                              : firstHeard.computeIfAbsent(key.probe(), probe -> seconds);
                      course.longestGap = Math.max(course.longestGap, gap);
                      course.lastAt = seconds;
                      course.all.accept(value);
                      course.last = value;
                      course.limit = gauges.get(key.limitKey());
                    }));
  }

  /** For each gauge that a rule names, its worst value. A metric's name covers all its series. */
  List<Reading> read(Rule rule, String name) {
    return courses.values().stream()
        .filter(course -> course.key.name().split("[{/]", 2)[0].equals(name))
        .filter(course -> rule.step().isEmpty() || rule.step().equals(course.key.probe()))
        .map(course -> read(rule, course))
        .toList();
  }

  private Reading read(Rule rule, Course course) {
    double worst = rule.isUpperLimit() ? course.all.getMax() : course.all.getMin();
    String subject = course.key.name() + " of " + course.key.probe();
    double unseen = Math.max(course.longestGap - 1, seconds - course.lastAt);
    if (rule.holdsFor(worst) && unseen >= Math.max(2, seconds / 10)) {
      return new Reading.Missing(
          "%s was not read for %s".formatted(subject, Numbers.millis(unseen * 1000)));
    }
    return Reading.Value.ofTarget(
        worst,
        "%s was %s at its %s"
            .formatted(
                subject, course.key.format(worst), rule.isUpperLimit() ? "highest" : "lowest"));
  }

  List<Result.Gauge> results() {
    return courses.values().stream().map(Course::result).toList();
  }
}
