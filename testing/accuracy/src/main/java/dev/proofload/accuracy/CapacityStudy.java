package dev.proofload.accuracy;

import dev.proofload.accuracy.CaseRun.CommandResult;
import dev.proofload.accuracy.CaseRun.ExitVerdict;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Whether {@code capacity} finds a planted limit, from a first guess below, near or above it. */
final class CapacityStudy implements Study {
  private static final StudyOutcome TOO_HIGH =
      StudyOutcome.never("The capacity is over 10% too high");
  private static final StudyOutcome TOO_LOW =
      StudyOutcome.under(0.05, "The capacity is over 15% too low, or no rate passes");
  private static final StudyOutcome INVALID = StudyOutcome.withoutTarget("The search is invalid");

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
        .map(guess -> new Case("from-" + guess, caseRun -> search(caseRun, guess)))
        .toList();
  }

  private static List<Observation> search(CaseRun caseRun, int guess)
      throws IOException, InterruptedException {
    int limit = caseRun.random().nextInt(60, 180);
    try (StudyServer server = new StudyServer(StudyServer.limitedTo(limit))) {
      CommandResult answer =
          caseRun.runCommand(
              "limit-" + limit,
              "capacity %s/ --rate %s --max-rate 1000 --duration 3s --require p99<250ms"
                  .formatted(server.url(), guess));
      double found = answer.json().required("passed_rate").asDouble(0);
      boolean invalid = answer.verdict() == ExitVerdict.UNDECIDED;
      return List.of(
          TOO_HIGH.observed(found > 1.1 * limit),
          TOO_LOW.observed(!invalid && found < 0.85 * limit),
          INVALID.observed(invalid));
    }
  }
}
