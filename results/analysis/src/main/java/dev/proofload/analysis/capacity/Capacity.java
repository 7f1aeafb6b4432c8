package dev.proofload.analysis.capacity;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.LoadLevels;
import dev.proofload.analysis.PhaseLog;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.RunKind;
import dev.proofload.spi.StopCondition;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Searches for the highest rate at which a plan's rules hold and no backlog grows.
 *
 * @param firstRate the first guess, in iterations per second
 * @param maxRate no trial asks for more
 */
public record Capacity(double firstRate, double maxRate) implements PhaseDirector {
  public static final String KIND = "capacity";

  public Capacity {
    if (!(firstRate > 0 && firstRate <= maxRate && maxRate <= Load.MOST_PER_SECOND)) {
      throw new BadInput(
          "A search cannot start at %s/s and go up to %s/s. Give a --rate above 0, and a --max-rate from there to %s."
              .formatted(firstRate, maxRate, Numbers.count(Load.MOST_PER_SECOND)));
    }
  }

  public static Capacity from(double firstRate) {
    return new Capacity(firstRate, Load.MOST_PER_SECOND);
  }

  public Capacity upTo(double maxRate) {
    return new Capacity(firstRate, maxRate);
  }

  public static Analysis analysis(RunKind kind) {
    Capacity capacity = kind.parametersAs(Capacity.class);
    return new PhaseLog(run -> CapacityAnswer.of(capacity, run));
  }

  /** The plan as a search. Each trial keeps its duration, warm-up, think time, pool and rules. */
  public Plan over(Plan plan) {
    if (plan.parts().stream().anyMatch(part -> part.load().duration().equals(Load.FOREVER))) {
      throw new BadInput("A trial needs a duration, and this load has only iterations. Give one.");
    }
    return LoadLevels.atRate(plan, firstRate).using(this).using(RunKind.of(KIND, this));
  }

  public CapacityAnswer run(Plan plan) {
    return (CapacityAnswer) Answer.of(over(plan));
  }

  /** Replays the search from its start, so that it needs no state. */
  @Override
  public Optional<Plan> next(Plan plan, List<Result> done) {
    List<Trial> trials = new ArrayList<>();
    Optional<Plan> next = Optional.of(LoadLevels.withLongerWarmup(plan));
    for (Result result : done) {
      trials.add(Trial.of(new PhaseLog.Phase(PhaseOutline.of(next.orElseThrow()), result)));
      next =
          new CapacitySearch(trials, maxRate).nextRate().map(rate -> LoadLevels.atRate(plan, rate));
    }
    Duration rest = trials.isEmpty() ? Duration.ZERO : trials.getLast().recoveryTime();
    return next.map(
        trial ->
            PhaseDirector.reseeded(trial, done.size())
                .using(new StopCondition.Factory(() -> new EarlyStop(trial)))
                .rest(rest.compareTo(plan.rest()) > 0 ? rest : plan.rest()));
  }
}
