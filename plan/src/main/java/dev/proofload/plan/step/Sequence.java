package dev.proofload.plan.step;

import dev.proofload.engine.Names;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.spi.InTurn;
import java.util.List;

/** One user's copy of steps that run one after another. */
final class Sequence extends InTurn implements DeclaredSteps {
  private final List<String> names;

  Sequence(List<Step> steps, List<String> names) {
    super(steps.stream().map(Step::get).toList());
    this.names = names;
  }

  @Override
  public List<String> stepNames() {
    Names recorded = Names.ofSteps();
    return names.stream().map(name -> recorded.admit(name, noSecrets -> {})).distinct().toList();
  }
}
