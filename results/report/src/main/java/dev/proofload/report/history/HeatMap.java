package dev.proofload.report.history;

import dev.proofload.metrics.Samples;
import dev.proofload.report.Chart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts samples by time and by band of latency, in bounded memory. None is dropped. */
final class HeatMap {
  private static final int MAX_COLUMNS = 240;
  private static final int BANDS_PER_DECADE = 10;

  /** From a nanosecond to the longest time that a {@code long} holds. */
  private static final int BANDS = 19 * BANDS_PER_DECADE;

  private static final class Column {
    final long[] counts = new long[BANDS];
    double end;

    Column merge(Column next) {
      Arrays.setAll(counts, band -> counts[band] + next.counts[band]);
      end = next.end;
      return this;
    }
  }

  private final List<Column> columns = new ArrayList<>();
  private long width = 1;
  private long intervals;

  void add(double end, Samples latency) {
    if (intervals == MAX_COLUMNS * width) {
      for (int i = 0; i < MAX_COLUMNS / 2; i++) {
        columns.set(i, columns.get(2 * i).merge(columns.get(2 * i + 1)));
      }
      columns.subList(MAX_COLUMNS / 2, MAX_COLUMNS).clear();
      width *= 2;
    }
    if (intervals++ % width == 0) {
      columns.add(new Column());
    }
    Column column = columns.getLast();
    column.end = end;
    latency.forEachBucket((nanos, count) -> column.counts[band(nanos)] += count);
  }

  /** No chart, if there is no sample. */
  List<Chart> chart(List<Chart.Mark> marks) {
    IntSummaryStatistics used =
        IntStream.range(0, BANDS)
            .filter(band -> columns.stream().anyMatch(column -> column.counts[band] > 0))
            .summaryStatistics();
    if (used.getCount() == 0) {
      return List.of();
    }
    // Adds a margin and spans at least a decade, so that a steady latency shows as a line and does
    // not fill the chart.
    int margin = Math.max(1, (BANDS_PER_DECADE - used.getMax() + used.getMin()) / 2);
    int from = Math.max(0, used.getMin() - margin);
    int to = Math.min(BANDS, used.getMax() + 1 + margin);
    List<@Nullable Double> x = new ArrayList<>();
    columns.forEach(
        column -> x.add(DownsampledSeries.rounded(column.end, DownsampledSeries.FULL_PRECISION)));
    Chart.Heat heat =
        new Chart.Heat(
            IntStream.rangeClosed(from, to).mapToObj(HeatMap::edge).toList(),
            columns.stream().map(c -> Arrays.stream(c.counts, from, to).boxed().toList()).toList());
    return List.of(
        new Chart("Latency of every step", "ms", x, List.of(), marks, "", List.of(), heat));
  }

  private static int band(long nanos) {
    return (int) (Math.log10((double) Math.max(1, nanos)) * BANDS_PER_DECADE);
  }

  private static Double edge(int band) {
    return DownsampledSeries.rounded(
        Math.pow(10, (double) band / BANDS_PER_DECADE - 6), DownsampledSeries.LOW_PRECISION);
  }
}
