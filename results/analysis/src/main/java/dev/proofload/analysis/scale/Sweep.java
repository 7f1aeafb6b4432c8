package dev.proofload.analysis.scale;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.LoadLevels;
import dev.proofload.analysis.PhaseLog;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.RunKind;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Runs a plan at each of some numbers of users, in the order given. A level may repeat. */
public record Sweep(List<Integer> users) implements PhaseDirector {
  public static final String KIND = "sweep";

  private static final int MAX_LEVELS = 1000;

  public Sweep {
    if (users.isEmpty() || users.size() > MAX_LEVELS || Collections.min(users) < 1) {
      throw new BadInput(
          "A sweep takes 1 to 1,000 levels, each of 1 user or more, as in --users 1,2,4,8,16.");
    }
    users = List.copyOf(users);
  }

  public static Sweep of(Integer... users) {
    return new Sweep(List.of(users));
  }

  public static Analysis analysis(RunKind kind) {
    Sweep sweep = kind.parametersAs(Sweep.class);
    return new PhaseLog(run -> SweepAnswer.of(sweep, run));
  }

  /** The plan as a sweep. Each level keeps its duration, warm-up, think time and rules. */
  public Plan over(Plan plan) {
    // Rejects a level that cannot run now, before time is spent on the others.
    users.forEach(level -> LoadLevels.atUsers(plan, level));
    return LoadLevels.atUsers(plan, Collections.max(users))
        .using(this)
        .using(RunKind.of(KIND, this));
  }

  public SweepAnswer run(Plan plan) {
    return (SweepAnswer) Answer.of(over(plan));
  }

  @Override
  public Optional<Plan> next(Plan plan, List<Result> done) {
    if (done.size() == users.size() || !done.stream().allMatch(Result::complete)) {
      return Optional.empty();
    }
    Plan level =
        PhaseDirector.reseeded(LoadLevels.atUsers(plan, users.get(done.size())), done.size());
    return Optional.of(done.isEmpty() ? LoadLevels.withLongerWarmup(level) : level);
  }
}
