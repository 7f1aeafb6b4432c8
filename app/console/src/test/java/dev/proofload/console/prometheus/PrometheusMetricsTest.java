package dev.proofload.console.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import dev.proofload.rules.ResultAggregator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PrometheusMetricsTest {
  private static Interval interval(String stage, Window window) {
    return new Interval(0, 1, 1, 1, 0, Map.of(stage, window), Map.of(), List.of());
  }

  private static long sum(PrometheusMetrics metrics, String start) {
    return metrics
        .text()
        .lines()
        .filter(line -> line.startsWith("proofload_" + start))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  @Property(tries = 30, seed = "8")
  void countersAddUpToTheSummary(@ForAll long seed) {
    Random random = new Random(seed);
    PrometheusMetrics metrics = new PrometheusMetrics();
    ResultAggregator aggregator = new ResultAggregator();
    for (String stage : List.of(Stage.WARMUP, "", "hold", "hold")) {
      Window window = new Window();
      for (int i = random.nextInt(40); i > 0; i--) {
        long time = 1L << random.nextInt(40);
        Status status = List.of(Status.values()).get(random.nextInt(4));
        window.started().add(status, time, time, time);
        window.step("s" + random.nextInt(3), random.nextBoolean()).add(status, time, time, time);
      }
      window.missed().addMissed(1 + random.nextInt(5), 1000, 1000);
      window.cutWhileThinking();
      aggregator.andThen(metrics).accept(interval(stage, window));
    }
    Result result = aggregator.result();
    Result.Iterations all = result.iterations();
    assertThat(List.of("ok", "failed", "cut", "missed"))
        .map(outcome -> sum(metrics, "iterations_total{outcome=\"" + outcome))
        .containsExactly(all.ok(), all.failed(), all.cut(), all.missed());
    assertThat(sum(metrics, "steps_total")).isEqualTo(result.total().count());
    assertThat(sum(metrics, "steps_failed_total")).isEqualTo(result.total().failed());
    for (Result.Step step : result.steps()) {
      assertThat(sum(metrics, "step_runs_total{step=\"" + step.name())).isEqualTo(step.count());
    }
  }

  @Test
  void aSampleCountsInEveryBucketThatItDoesNotExceed() {
    Window window = new Window();
    for (long nanos : new long[] {1_000_000, 1_000_001, 80_000_000_000L}) {
      window.step("a\"\\\n", false).add(Status.OK, nanos, nanos, nanos);
    }
    PrometheusMetrics metrics = new PrometheusMetrics();
    metrics.accept(interval("", window));
    assertThat(metrics.text().lines())
        .contains(
            "proofload_latency_seconds_bucket{le=\"0.0007\"} 0",
            "proofload_latency_seconds_bucket{le=\"0.001\"} 1",
            "proofload_latency_seconds_bucket{le=\"0.0015\"} 2",
            "proofload_latency_seconds_bucket{le=\"70\"} 2",
            "proofload_latency_seconds_bucket{le=\"+Inf\"} 3",
            "proofload_step_runs_total{step=\"a\\\"\\\\\\n\"} 3");
  }

  @Test
  void namesPastTheLimitAddUpInOneSeries() {
    Window window = new Window();
    for (int i = 0; i < 3000; i++) {
      window.step("step " + i, false).add(Status.FAILED, 1, 1, 1);
      window.error(new Result.ErrorCount("step " + i, "kind", 1, "", null));
      window.count("counter " + i, 1);
    }
    PrometheusMetrics metrics = new PrometheusMetrics();
    metrics.accept(interval("", window));
    assertThat(List.of("step_runs_total", "errors_total", "counts_total"))
        .map(name -> sum(metrics, name))
        .containsOnly(3000L);
    assertThat(metrics.text().lines().count()).isLessThan(9000);
  }

  @Test
  void theEndWaitsForOneMoreScrapeOnlyIfThereWereAny() {
    long second = 1_000_000_000;
    ScrapeTracker scrapes = new ScrapeTracker();
    assertThat(scrapes.lingerTime(0)).isZero();
    scrapes.add(0, false);
    assertThat(scrapes.lingerTime(second)).isEqualTo(Duration.ofSeconds(64));
    scrapes.add(15 * second, false);
    assertThat(scrapes.lingerTime(16 * second)).isEqualTo(Duration.ofSeconds(19));
    scrapes.add(30 * second, true);
    assertThat(scrapes.lingerTime(30 * second)).isZero();
  }
}
