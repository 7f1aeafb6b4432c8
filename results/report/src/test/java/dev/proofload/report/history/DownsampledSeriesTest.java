package dev.proofload.report.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DownsampledSeriesTest {
  @Test
  void aShortSeriesIsKeptWholeWithItsGaps() {
    DownsampledSeries series = new DownsampledSeries();
    List.of(3.0, Double.NaN, 1.0).forEach(series::add);
    assertThat(series.points()).containsExactly(3.0, null, 1.0);
  }

  @Property(tries = 40, seed = "7")
  void aSpikeAndADipSurviveAtTheirTimes(
      @ForAll @IntRange(min = 2, max = 216_000) int seconds,
      @ForAll @IntRange(max = 1_000_000) int place) {
    int spike = place % seconds;
    int dip = (spike + 1) % seconds;
    DownsampledSeries times = new DownsampledSeries();
    DownsampledSeries values = new DownsampledSeries();
    for (int second = 0; second < seconds; second++) {
      times.add(second);
      values.add(second == spike ? 900 : second == dip ? 1 : second % 7 == 0 ? Double.NaN : 10);
    }
    List<Double> x = times.points();
    List<Double> y = values.points();
    assertThat(x)
        .isSorted()
        .hasSameSizeAs(y)
        .hasSizeLessThanOrEqualTo(2 * DownsampledSeries.MAX_BUCKETS);
    assertThat(y).containsOnlyOnce(900.0, 1.0);
    assertThat(Math.abs(x.get(y.indexOf(900.0)) - spike)).isLessThan((double) times.width());
    assertThat(Math.abs(x.get(y.indexOf(1.0)) - dip)).isLessThan((double) times.width());
  }
}
