package dev.proofload.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.ResultAggregator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhaseLogTest {
  @ParameterizedTest
  @CsvSource({"NOTE, 1", "RESTART, 1", "FACT, 1", "INTERRUPTED, 0"})
  void onlyAnEventThatEndsTheRunCutsItsPhaseOff(Event.Kind kind, int kept) {
    List<PhaseLog.CompletedRun> outcomes = new ArrayList<>();
    PhaseLog log =
        new PhaseLog(
            outcome -> {
              outcomes.add(outcome);
              return new Answer.Plain(outcome.measured());
            });
    log.accept(PhaseOutline.of(Plan.of(() -> user -> {}, Load.users(1, Duration.ofSeconds(1)))));
    log.accept(new Interval(0, 1, 1, 1, 0, Map.of(), Map.of(), List.of(new Event(kind, "So."))));
    log.accept(new HistoryEntry.End(List.of()));
    log.answer(new ResultAggregator().result());

    assertThat(outcomes.getFirst().phases()).hasSize(kept);
    assertThat(outcomes.getFirst().abortReason().isPresent()).isEqualTo(kept == 0);
  }
}
