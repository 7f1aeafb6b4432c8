package dev.proofload.plan.spi;

import dev.proofload.spi.DeclaredSteps;
import dev.proofload.spi.SequentialScenario;
import dev.proofload.text.NameLimiter;
import java.util.List;

/** One user's copy of steps that run one after another. */
final class StepSequence extends SequentialScenario implements DeclaredSteps {
  private final List<String> names;

  StepSequence(List<CompiledStep> steps, List<String> names) {
    super(steps.stream().map(CompiledStep::get).toList());
    this.names = names;
  }

  @Override
  public List<String> stepNames() {
    NameLimiter recorded = NameLimiter.ofSteps();
    return names.stream().map(name -> recorded.admit(name, noSecrets -> {})).distinct().toList();
  }
}
