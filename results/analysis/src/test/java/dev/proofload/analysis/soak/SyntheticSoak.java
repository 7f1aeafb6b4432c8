package dev.proofload.analysis.soak;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.ResultAggregator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/** The history of a soak of six modules whose target's memory has a known shape. */
final class SyntheticSoak {
  static final List<String> MODULES = List.of("a", "b", "c", "d", "e", "f");

  final SplittableRandom random;
  final int seconds;
  private final int moduleTime;
  private final List<DoubleUnaryOperator> shapes = new ArrayList<>();
  private final double[] perSecond = new double[MODULES.size()];
  private final double[] held = new double[MODULES.size()];
  private double leakFrom;
  private DoublePredicate missing = share -> false;
  private double unit;
  private String gauge = "x memory_mb";

  SyntheticSoak(long seed, int seconds, int moduleTime) {
    random = new SplittableRandom(seed);
    this.seconds = seconds;
    this.moduleTime = moduleTime;
  }

  /** Adds a function of the share of the run that has passed. */
  SyntheticSoak plus(DoubleUnaryOperator shape) {
    shapes.add(shape);
    return this;
  }

  SyntheticSoak sawtooth(double height, double teeth) {
    double phase = random.nextDouble();
    return plus(t -> height * ((t * teeth + phase) % 1));
  }

  SyntheticSoak noise(double deviation) {
    return plus(t -> random.nextGaussian() * deviation);
  }

  SyntheticSoak wandering(double step) {
    double[] level = {0};
    return plus(t -> level[0] += random.nextGaussian() * step);
  }

  /** Holds this much more until a share of the run has passed. */
  SyntheticSoak releasing(double amount, double at) {
    return plus(t -> t < at ? amount : 0);
  }

  /** Each module holds up to this much while it runs. */
  SyntheticSoak holding(double most) {
    Arrays.setAll(held, i -> random.nextDouble(most));
    return this;
  }

  /** A module leaks about this much in all, from a share of the run on. */
  SyntheticSoak leaking(int module, double total, double from) {
    perSecond[module] = total / (seconds * (1 - from) * 4 / MODULES.size());
    leakFrom = from;
    return this;
  }

  /** Samples are missing at these shares of the run. */
  SyntheticSoak missing(DoublePredicate when) {
    missing = when;
    return this;
  }

  /** Memory is taken in chunks of this size. */
  SyntheticSoak inChunksOf(double size) {
    unit = size;
    return this;
  }

  SyntheticSoak gauge(String key) {
    gauge = key;
    return this;
  }

  /** As a concurrent collector reads: in pages, with garbage, and now and then with a lot of it. */
  SyntheticSoak concurrentlyCollected() {
    return plus(t -> random.nextDouble(5) + (random.nextInt(12) == 0 ? 35 : 0))
        .inChunksOf(2.1)
        .missing(t -> random.nextInt(12) == 0);
  }

  SoakAnswer answer() {
    return answer(Verdict.PASS);
  }

  /** The answer, given the verdict of the run's rules. */
  SoakAnswer answer(Verdict rules) {
    Duration time = Duration.ofSeconds(seconds);
    var listed =
        MODULES.stream().map(m -> new SoakSetup.Listed(m, 1, Duration.ZERO, null)).toList();
    SoakAnalysis analysis =
        new SoakAnalysis(
            new SoakSetup(
                SoakSetup.Test.INTEGRATION,
                time,
                time,
                4,
                time,
                time,
                Duration.ZERO,
                "90%",
                false,
                Duration.ZERO,
                listed,
                List.of("x"),
                Map.of()));
    analysis.accept(PhaseOutline.of(Plan.of(() -> user -> {}, Load.users(4, time))));
    int[] slots = new int[4];
    double leaked = 0;
    for (int second = 0; second < seconds; second++) {
      double share = (double) second / seconds;
      double level = 200 + leaked + shapes.stream().mapToDouble(s -> s.applyAsDouble(share)).sum();
      List<Event> events = new ArrayList<>();
      for (int slot = 0; slot < slots.length; slot++) {
        level += second > 0 ? held[slots[slot]] : 0;
        if (second % moduleTime == 0) {
          Fact ended = new Fact.Ended(MODULES.get(slots[slot]), slot, second, false, "");
          slots[slot] = random.nextInt(MODULES.size());
          Fact began = new Fact.Began(MODULES.get(slots[slot]), slot, second);
          Stream.of(ended, began).forEach(fact -> events.add(fact.event()));
        }
        leaked += share >= leakFrom ? perSecond[slots[slot]] * random.nextDouble(0.7, 1.3) : 0;
      }
      double read = unit > 0 ? unit * Math.floor(level / unit) : level;
      Map<String, Double> gauges =
          missing.test(share) ? Map.of() : Map.of(gauge, read, gauge + ".limit", 2000.0);
      analysis.accept(new Interval(second, 1, 1, 4, 0, Map.of(), gauges, events));
    }
    return analysis.answer(
        new ResultAggregator()
            .result()
            .judged(rules, "The rules say so.", true, List.of(), List.of()));
  }
}
