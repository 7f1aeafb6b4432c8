package dev.proofload.console.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import dev.proofload.judge.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static Interval interval(String stage, Window window) {
    return new Interval(0, 1, 1, 1, 0, Map.of(stage, window), Map.of(), List.of());
  }

  private static long sum(Metrics metrics, String start) {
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
    Metrics metrics = new Metrics();
    Ledger ledger = new Ledger();
    for (String stage : List.of(Stage.WARMUP, "", "hold", "hold")) {
      Window window = new Window();
      for (int i = random.nextInt(40); i > 0; i--) {
        long time = 1L << random.nextInt(40);
        End end = List.of(End.values()).get(random.nextInt(4));
        window.started().add(end, time, time, time);
        window.step("s" + random.nextInt(3), random.nextBoolean()).add(end, time, time, time);
      }
      window.missed().miss(1 + random.nextInt(5), 1000, 1000);
      window.cutWhileThinking();
      ledger.andThen(metrics).accept(interval(stage, window));
    }
    Result result = ledger.result();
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
      window.step("a\"\\\n", false).add(End.OK, nanos, nanos, nanos);
    }
    Metrics metrics = new Metrics();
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
      window.step("step " + i, false).add(End.FAILED, 1, 1, 1);
      window.error(new Result.ErrorCount("step " + i, "kind", 1, "", null));
      window.count("counter " + i, 1);
    }
    Metrics metrics = new Metrics();
    metrics.accept(interval("", window));
    assertThat(List.of("step_runs_total", "errors_total", "counts_total"))
        .map(name -> sum(metrics, name))
        .containsOnly(3000L);
    assertThat(metrics.text().lines().count()).isLessThan(9000);
  }

  @Test
  void theEndWaitsForOneMoreScrapeOnlyIfThereWereAny() {
    long second = 1_000_000_000;
    Scrapes scrapes = new Scrapes();
    assertThat(scrapes.patience(0)).isZero();
    scrapes.add(0, false);
    assertThat(scrapes.patience(second)).isEqualTo(Duration.ofSeconds(64));
    scrapes.add(15 * second, false);
    assertThat(scrapes.patience(16 * second)).isEqualTo(Duration.ofSeconds(19));
    scrapes.add(30 * second, true);
    assertThat(scrapes.patience(30 * second)).isZero();
  }
}
