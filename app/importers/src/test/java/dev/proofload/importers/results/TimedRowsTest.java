package dev.proofload.importers.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.metrics.Interval;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class TimedRowsTest {
  @Property(tries = 100, seed = "1")
  void eachRowIsInTheIntervalInWhichItEndedWhateverTheOrder(
      @ForAll @Size(min = 1, max = 60) List<@IntRange(max = 100_000) Integer> startMillis,
      @ForAll @IntRange(min = 1, max = 70) int batch) {
    List<Interval> intervals = new ArrayList<>();
    try (TimedRows rows = new TimedRows(batch)) {
      for (int start : startMillis) {
        LogRow row = new LogRow("a", false, null, 500_500_000, null);
        rows.add(row, start * 1000L, 1, LogGenerators.Id.ONLY, new LogLine(Path.of("log"), 1));
      }
      rows.replay(intervals::add);
    }

    int first = startMillis.stream().min(Integer::compare).orElseThrow();
    List<Double> ends = startMillis.stream().map(start -> (start - first + 500.5) / 1000).toList();
    double covered = 0;
    for (Interval interval : intervals) {
      assertThat(interval.start()).isEqualTo(covered);
      covered += interval.seconds();
      double until = covered + 1e-9;
      assertThat(interval.all().total().count())
          .isEqualTo(ends.stream().filter(end -> end > interval.start() && end <= until).count());
    }
    assertThat(covered).isCloseTo(ends.stream().max(Double::compare).orElseThrow(), within(1e-9));
  }
}
