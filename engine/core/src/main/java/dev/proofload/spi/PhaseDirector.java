package dev.proofload.spi;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import java.util.List;
import java.util.Optional;

/** Picks a run's next phase: a plan with fresh users, its own warm-up and its own verdict. */
@FunctionalInterface
public interface PhaseDirector extends Plan.Option {
  /**
   * The next phase, or nothing to end the run.
   *
   * @param plan the run's plan, with the settings that its set-up made
   * @param done the results of the phases so far
   */
  Optional<Plan> next(Plan plan, List<Result> done);

  @Override
  default Class<PhaseDirector> optionType() {
    return PhaseDirector.class;
  }

  /** The director given to {@link Plan#using}, or else one that runs the plan once. */
  static PhaseDirector of(Plan plan) {
    return plan.option(PhaseDirector.class).orElseGet(() -> repeat(1));
  }

  /** Gives a phase its own seed, so that a repeat is a new sample and finds no warm cache. */
  static Plan reseeded(Plan plan, int phase) {
    return plan.seed(plan.seed() + phase * 1_000_000_007L);
  }

  /** Runs the plan a number of times, or until a phase is aborted. */
  static PhaseDirector repeat(int times) {
    if (times < 1 || times > 1000) {
      throw new BadInput("Cannot repeat a run " + times + " times. Give a number from 1 to 1000.");
    }
    return (plan, done) ->
        done.size() < times && done.stream().allMatch(Result::complete)
            ? Optional.of(reseeded(plan, done.size()))
            : Optional.empty();
  }
}
