package dev.proofload.judge;

import dev.proofload.Result;
import dev.proofload.figures.GaugeKey;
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

  void add(Map<String, Double> gauges) {
    gauges.forEach(
        (name, value) ->
            GaugeKey.parse(name)
                .ifPresent(
                    key -> {
                      Course course = courses.computeIfAbsent(name, k -> new Course(key, value));
                      course.all.accept(value);
                      course.last = value;
                      course.limit = gauges.get(key.limitKey());
                    }));
  }

  List<Result.Gauge> results() {
    return courses.values().stream().map(Course::result).toList();
  }
}
