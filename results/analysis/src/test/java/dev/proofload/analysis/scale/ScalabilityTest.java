package dev.proofload.analysis.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.analysis.scale.Scalability.Doubt;
import dev.proofload.analysis.scale.Scalability.Range;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ScalabilityTest {
  private static final int[] LEVELS = {1, 2, 4, 8, 16, 32, 64, 128, 256};

  private static Scalability fit(DoubleUnaryOperator curve, int... levels) {
    return Scalability.of(
        IntStream.of(levels).mapToObj(n -> new Point(n, curve.applyAsDouble(n))).toList());
  }

  @Test
  void givesThePublishedFitOfSpecSdm91() {
    Path table = Path.of("../../../shared/data/scalability/specsdm91.csv");
    assumeTrue(Files.exists(table), "needs " + table);

    Scalability scale = Scalability.of(ThroughputCsv.read(table));

    assertThat(scale.contention()).isCloseTo(0.0277285, within(1e-6));
    assertThat(scale.coherency()).isCloseTo(0.0001044, within(1e-7));
    assertThat(scale.singleRate()).isCloseTo(89.9952, within(1e-3));
    assertThat(scale.peakUsers()).isCloseTo(96.5, within(0.05));
    assertThat(scale.kneeUsers()).isEqualTo(72);
  }

  @Property(tries = 200, seed = "1")
  void recoversPlantedCoefficients(
      @ForAll @IntRange(min = -3, max = 6) int magnitude,
      @ForAll @IntRange(max = 500) int thousandths,
      @ForAll @IntRange(min = 3, max = 500) int peak) {
    double contention = thousandths / 1000.0;
    Law law = new Law(Math.pow(10, magnitude), contention, (1 - contention) / peak / peak);

    Scalability scale = fit(law::throughput, LEVELS);

    assertThat(scale.contention()).isCloseTo(contention, within(1e-6));
    assertThat(scale.coherency()).isCloseTo(law.coherency(), withinPercentage(0.01));
    assertThat(scale.singleRate()).isCloseTo(law.singleRate(), withinPercentage(0.01));
    assertThat(scale.peakUsers()).isCloseTo(peak, withinPercentage(0.01));
  }

  @Property(tries = 300, seed = "2")
  void noCoefficientIsEverNegative(
      @ForAll @Size(min = 4, max = 9) List<@IntRange(min = 1, max = 1_000_000) Integer> rates) {
    Scalability scale =
        Scalability.of(
            IntStream.range(0, rates.size())
                .mapToObj(i -> new Point(LEVELS[i], rates.get(i)))
                .toList());

    assertThat(scale.contention()).isBetween(0.0, 1.0);
    assertThat(scale.coherency()).isNotNegative().isFinite();
    assertThat(scale.singleRate()).isPositive().isFinite();
    assertThat(scale.intervals().values()).allMatch(r -> r.low() >= 0 && Double.isFinite(r.high()));
  }

  @Property(tries = 600, seed = "3")
  void aCurveThatOnlyFlattensHasNoPeak(
      @ForAll @IntRange(min = 1, max = 80) int knee,
      @ForAll @IntRange(max = 3) int shape,
      @ForAll @IntRange(max = 1) int noisePercent,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DoubleUnaryOperator curve =
        List.<DoubleUnaryOperator>of(
                n -> n / (1 + (n - 1) / knee),
                n -> Math.min(n, knee),
                n -> Math.tanh(n / knee),
                n -> 1 - Math.exp(-n / knee))
            .get(shape);

    Scalability scale =
        fit(n -> curve.applyAsDouble(n) * (100 + noisePercent * random.nextDouble(-1, 1)), LEVELS);

    assertThat(scale.peakUsers()).as(scale.sentence()).isNull();
  }

  @Test
  void theIntervalsHoldThePlantedValuesNineteenTimesInTwenty() {
    Law law = new Law(100, 0.04, 0.0005);
    SplittableRandom random = new SplittableRandom(4);
    List<Scalability> fits =
        IntStream.range(0, 400)
            .mapToObj(i -> fit(n -> law.throughput(n) + random.nextGaussian(0, 15), LEVELS))
            .toList();

    assertThat(holding(fits, "contention", law.contention())).isBetween(368L, 392L);
    assertThat(holding(fits, "coherency", law.coherency())).isBetween(368L, 392L);
    assertThat(holding(fits, "single_rate", law.singleRate())).isBetween(368L, 392L);
    assertThat(holding(fits, "peak_users", law.peakUsers())).isBetween(368L, 392L);
  }

  private static long holding(List<Scalability> fits, String figure, double truth) {
    return fits.stream()
        .map(fit -> fit.intervals().getOrDefault(figure, new Range(0, 0)))
        .filter(range -> range.low() <= truth && truth <= range.high())
        .count();
  }

  @Test
  void aPeakBeyondNoisyLevelsIsOnlySuggested() {
    Law law = new Law(10, 0.02, 0.0001);

    Scalability scale = fit(n -> law.throughput(n) + (n % 3 - 1.5), 1, 2, 4, 8, 16, 32, 64);

    assertThat(scale.peakUsers()).isNull();
    assertThat(scale.sentence()).contains("still growing", "suggests a turn near");
  }

  @Test
  void saysWhy() {
    assertThat(fit(new Law(10, 0.2, 0)::throughput, LEVELS).sentence())
        .contains("stops growing at about 32 users", "Contention", "no sign of a peak");
    assertThat(fit(new Law(10, 0, 0.01)::throughput, LEVELS).sentence())
        .contains("peaks at 10 users", "Coherency", "costs more than contention");
    assertThat(fit(n -> 10 * n, LEVELS).sentence()).contains("in step with users");
  }

  @Test
  void coherencyIsNotBlamedWhileItsIntervalHoldsZero() {
    // Measured on work that only waits for a lock.
    Scalability scale = fit(n -> n == 8 ? 76 : n == 4 ? 81 : 27 * n, 1, 2, 4, 8);

    assertThat(scale.intervals())
        .extractingByKey("coherency")
        .extracting(Range::low)
        .isEqualTo(0.0);
    assertThat(scale.sentence()).contains("stops growing at about 4 users", "cannot tell whether");
  }

  @Test
  void twoLevelsAreTooFewHoweverOftenTheyAreRepeated() {
    Scalability scale = fit(n -> n == 15 ? 1.9 : 2.1, 15, 30, 15, 30, 15);

    assertThat(scale.doubt()).isEqualTo(Doubt.TOO_FEW_LEVELS);
    assertThat(scale.law()).isEmpty();
    assertThat(scale.kneeUsers()).isEqualTo(15);
  }

  @Test
  void aPoorFitPredictsNothing() {
    Scalability scale = fit(n -> n == 4 || n == 32 ? 500 : 100, LEVELS);

    assertThat(scale.doubt()).isEqualTo(Doubt.POOR_FIT);
    assertThat(scale.peakUsers()).isNull();
    assertThat(scale.sentence()).contains("fits poorly");
  }
}
