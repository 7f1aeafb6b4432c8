package dev.proofload.accuracy;

import dev.proofload.accuracy.Trial.Answer;
import dev.proofload.accuracy.Trial.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Whether {@code capacity} finds a planted limit, from a first guess below, near or above it. */
final class CapacityStudy implements Study {
  private static final Outcome TOO_HIGH = Outcome.never("The capacity is over 10% too high");
  private static final Outcome TOO_LOW =
      Outcome.under(0.05, "The capacity is over 15% too low, or no rate passes");
  private static final Outcome INVALID = Outcome.reported("The search is invalid");

  @Override
  public String name() {
    return "capacity";
  }

  @Override
  public int concurrency() {
    return 3;
  }

  @Override
  public List<Case> cases() {
    return Stream.of(30, 100, 300)
        .map(guess -> new Case("from-" + guess, trial -> search(trial, guess)))
        .toList();
  }

  private static List<Observation> search(Trial trial, int guess)
      throws IOException, InterruptedException {
    int limit = trial.random().nextInt(60, 180);
    try (Server server = new Server(Server.limitedTo(limit))) {
      Answer answer =
          trial.proofload(
              "limit-" + limit,
              "capacity %s/ --rate %s --max-rate 1000 --duration 3s --require p99<250ms"
                  .formatted(server.url(), guess));
      double found = answer.json().required("passed_rate").asDouble(0);
      boolean invalid = answer.verdict() == Verdict.UNDECIDED;
      return List.of(
          TOO_HIGH.when(found > 1.1 * limit),
          TOO_LOW.when(!invalid && found < 0.85 * limit),
          INVALID.when(invalid));
    }
  }
}
