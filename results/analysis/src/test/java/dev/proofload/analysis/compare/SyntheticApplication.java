package dev.proofload.analysis.compare;

import java.util.Random;
import java.util.stream.IntStream;

/**
 * Fifty methods, from 0.2 ms to 5 ms, behind five steps. In each run the whole machine is a little
 * faster or slower, and each method is again, some of them three times as much as others.
 */
final class SyntheticApplication {
  static final int METHODS = 50;
  private static final int ITERATIONS = 2000;

  private final Random random;
  private final double noise;
  private final double[] cost;
  private final double[] noiseFactor;

  /** The noise is the deviation of a typical method's time from run to run, as a share. */
  SyntheticApplication(long seed, double noise) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.noise = noise;
    cost =
        IntStream.range(0, METHODS)
            .mapToDouble(i -> 0.2 * Math.pow(25, random.nextDouble()))
            .toArray();
    noiseFactor = IntStream.range(0, METHODS).mapToDouble(i -> 0.5 + random.nextDouble()).toArray();
  }

  /** Against a candidate in which one method's time is multiplied. */
  Comparison compare(int runs, int method, double factor) {
    return RunBuilder.compare(runs, i -> run(method, 1), i -> run(method, factor));
  }

  private RunBuilder run(int changed, double factor) {
    RunBuilder run = new RunBuilder(ITERATIONS);
    double machine = randomFactor(1);
    double[] steps = new double[5];
    for (int i = 0; i < METHODS; i++) {
      double time = cost[i] * machine * randomFactor(noiseFactor[i]) * (i == changed ? factor : 1);
      run.method("m" + i, ITERATIONS, time, time);
      steps[i % steps.length] += time;
    }
    double cycle = 0;
    for (int i = 0; i < steps.length; i++) {
      cycle += steps[i];
      run.step(
          "step" + i,
          ITERATIONS,
          random.nextInt(3),
          RunBuilder.times(steps[i] * randomFactor(0.5)));
    }
    return run.users(20, 20_000 / cycle);
  }

  /** The machine's and a method's make up the noise in equal parts. */
  private double randomFactor(double scale) {
    return Math.exp(random.nextGaussian() * scale * noise / Math.sqrt(2));
  }
}
