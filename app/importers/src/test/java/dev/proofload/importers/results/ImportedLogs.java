package dev.proofload.importers.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.Result;
import dev.proofload.rules.ResultAggregator;
import java.util.List;

final class ImportedLogs {
  private ImportedLogs() {}

  static Result result(ImportedLog log) {
    try (log) {
      ResultAggregator aggregator = new ResultAggregator();
      log.replay(List.of(), aggregator);
      return aggregator.result();
    }
  }

  /** Checks the steps together. */
  static void check(
      List<Result.Step> steps, long count, long failed, double min, double max, double mean) {
    assertThat(steps.stream().mapToLong(Result.Step::count).sum()).isEqualTo(count);
    assertThat(steps.stream().mapToLong(Result.Step::failed).sum()).isEqualTo(failed);
    assertThat(steps.stream().mapToDouble(s -> s.latencyMs().min()).min()).hasValue(min);
    assertThat(steps.stream().mapToDouble(s -> s.latencyMs().max()).max()).hasValue(max);
    assertThat(steps.stream().mapToDouble(s -> s.latencyMs().mean() * s.count()).sum() / count)
        .isCloseTo(mean, within(0.001));
  }
}
