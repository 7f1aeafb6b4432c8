package dev.proofload.accuracy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.accuracy.CaseRun.CommandResult;
import dev.proofload.accuracy.CaseRun.ExitVerdict;
import dev.proofload.accuracy.SoakTarget.Retention;
import java.io.IOException;
import java.util.List;

/** Whether {@code soak} finds a planted leak in a JVM, and none in a healthy one. */
final class SoakStudy implements Study {
  static final int RATE = 20;
  static final int SECONDS = 60;

  private static final StudyOutcome MISSED_LEAK = StudyOutcome.under(0.05, "A leak is not found");
  private static final StudyOutcome FALSE_PASS = StudyOutcome.never("A leaking target passes");
  private static final StudyOutcome FALSE_ALARM =
      StudyOutcome.under(0.02, "A healthy target fails");
  private static final StudyOutcome UNDECIDED =
      StudyOutcome.withoutTarget("A healthy target is inconclusive");

  @Override
  public String name() {
    return "soak";
  }

  @Override
  public int concurrency() {
    return 6;
  }

  @Override
  public List<Case> cases() {
    return List.of(
        leaking(Retention.HEAP_LEAK, "heap"),
        leaking(Retention.THREAD_LEAK, "thread"),
        leaking(Retention.DESCRIPTOR_LEAK, "descriptor"),
        healthy(Retention.NOTHING),
        healthy(Retention.BOUNDED_CACHE),
        healthy(Retention.FLUSHED_BUFFER));
  }

  private static Case leaking(Retention leak, String resource) {
    return new Case(
        leak.name(),
        caseRun -> {
          CommandResult answer = soak(caseRun, leak);
          boolean found =
              answer
                  .json()
                  .required("findings")
                  .valueStream()
                  .filter(finding -> finding.required("kind").asString().equals("leak"))
                  .anyMatch(finding -> finding.required("sentence").asString().contains(resource));
          return List.of(
              MISSED_LEAK.observed(!found),
              FALSE_PASS.observed(answer.verdict() == ExitVerdict.PASS));
        });
  }

  private static Case healthy(Retention retention) {
    return new Case(
        retention.name(),
        caseRun -> {
          ExitVerdict verdict = soak(caseRun, retention).verdict();
          return List.of(
              FALSE_ALARM.observed(verdict == ExitVerdict.FAIL),
              UNDECIDED.observed(verdict == ExitVerdict.UNDECIDED));
        });
  }

  private static CommandResult soak(CaseRun caseRun, Retention retention)
      throws IOException, InterruptedException {
    String bytes = String.valueOf(caseRun.random().nextInt(10_000, 50_000));
    try (StudyProcess target = StudyProcess.java(SoakTarget.class, retention.name(), bytes)) {
      String url = target.process().inputReader(UTF_8).readLine();
      return caseRun.runCommand(
          "soak",
          "soak %s/ --rate %s --duration %ss --probe jmx:%s"
              .formatted(url, RATE, SECONDS, target.process().pid()));
    }
  }
}
