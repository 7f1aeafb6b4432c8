package dev.proofload.analysis;

import dev.proofload.Plan;
import dev.proofload.engine.Simulation;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.spi.RunKind;
import java.util.List;

/** Gets answers on virtual time. */
public final class SimulatedAnalysis {
  private SimulatedAnalysis() {}

  public static Answer run(Simulation time, Plan plan) {
    time.run(plan);
    return replay(plan, time.history());
  }

  public static Answer replay(Plan plan, List<HistoryEntry> history) {
    ResultAggregator aggregator = new ResultAggregator();
    Analysis analysis = Analysis.of(RunKind.of(plan));
    history.forEach(aggregator.andThen(analysis));
    return analysis.answer(aggregator.result());
  }
}
