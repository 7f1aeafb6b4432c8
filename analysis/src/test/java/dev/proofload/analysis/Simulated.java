package dev.proofload.analysis;

import dev.proofload.Plan;
import dev.proofload.engine.Simulation;
import dev.proofload.figures.Entry;
import dev.proofload.judge.Ledger;
import java.util.List;

/** Gets answers on virtual time. */
public final class Simulated {
  private Simulated() {}

  public static Answer run(Simulation time, Plan plan) {
    time.run(plan);
    return replay(plan, time.history());
  }

  public static Answer replay(Plan plan, List<Entry> history) {
    Ledger ledger = new Ledger();
    Analysis analysis = Analysis.of(plan.kind());
    history.forEach(ledger.andThen(analysis));
    return analysis.answer(ledger.result());
  }
}
