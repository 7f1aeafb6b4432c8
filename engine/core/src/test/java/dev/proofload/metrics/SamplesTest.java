package dev.proofload.metrics;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Result;
import dev.proofload.store.Json;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  private static Samples of(List<Long> times) {
    Samples samples = new Samples();
    times.forEach(samples::add);
    return samples;
  }

  private static Samples stored(Samples samples) {
    return Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(samples), Samples.class);
  }

  @Test
  void noSamplesAreZerosAndNotNaN() {
    assertThat(Summaries.latency(stored(new Samples())))
        .isEqualTo(new Result.Latency(0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5000})
  void equalSamplesGiveThatValueEverywhere(int count) {
    double ms = 12.345678;

    assertThat(Summaries.latency(of(Collections.nCopies(count, 12_345_678L))))
        .isEqualTo(new Result.Latency(ms, ms, ms, ms, ms, ms, ms, ms, ms, 0));
  }

  @Test
  void microsecondsBesideHoursInTenBillionSamples() {
    Samples samples = new Samples();
    samples.add(30_000, 5_000_000_000L);
    samples.add(ofHours(3).toNanos(), 5_000_000_000L);

    Result.Latency latency = Summaries.latency(stored(samples));

    assertThat(samples.count()).isEqualTo(10_000_000_000L);
    assertThat(latency.p50()).isCloseTo(0.03, withinPercentage(0.1));
    assertThat(latency.p99()).isEqualTo(10_800_000);
    assertThat(latency.mean()).isCloseTo(5_400_000, withinPercentage(0.001));
    assertThat(latency.stddev()).isCloseTo(5_400_000, withinPercentage(0.001));
  }

  @Test
  void aTotalKeepsEverySampleAsItGrowsThroughEachForm() {
    Samples total = new Samples();
    for (int second = 0; second < 300; second++) {
      total.add(of(LongStream.rangeClosed(1, second % 2 == 0 ? 1000 : 2000).boxed().toList()));
    }

    assertThat(stored(total).count()).isEqualTo(450_000);
    assertThat(total.percentiles(50, 99.9)).containsExactly(750, 1997);
  }

  @Test
  void percentilesAreMergedAndNotAveraged() {
    Samples merged = of(Collections.nCopies(1000, 1_000_000L));
    merged.add(of(Collections.nCopies(10, 1_000_000_000L)));

    assertThat(Summaries.latency(merged).p99()).isCloseTo(1, withinPercentage(0.1));
  }

  @Property(seed = "4", tries = 100)
  void percentilesMatchTheSortedSamplesHoweverTheyWereSplitAndStored(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 6000) int count,
      @ForAll @IntRange(min = 1, max = 8) int parts) {
    Random random = new Random(seed);
    List<Long> times = random.doubles(count, 0, 31).mapToObj(x -> (long) Math.exp(x)).toList();
    Samples direct = new Samples();
    Samples fromDisk = new Samples();
    for (int i = 0; i < parts; i++) {
      Samples part = of(times.subList(count * i / parts, count * (i + 1) / parts));
      direct.add(part);
      fromDisk.add(stored(part));
    }

    List<Long> sorted = times.stream().sorted().toList();
    for (int percent : new int[] {50, 90, 99}) {
      long exact = sorted.get(Math.ceilDiv(count * percent, 100) - 1);
      assertThat(direct.percentiles(percent)[0]).isBetween(exact, exact + exact / 1000);
    }
    assertThat(direct.min()).isEqualTo(sorted.getFirst());
    assertThat(direct.max()).isEqualTo(sorted.getLast());
    assertThat(Summaries.latency(fromDisk)).isEqualTo(Summaries.latency(direct));
  }
}
