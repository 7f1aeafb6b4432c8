package dev.proofload.accuracy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.accuracy.SoakTarget.Retention;
import dev.proofload.accuracy.Trial.Answer;
import dev.proofload.accuracy.Trial.Verdict;
import java.io.IOException;
import java.util.List;

/** Whether {@code soak} finds a planted leak in a JVM, and none in a healthy one. */
final class SoakStudy implements Study {
  static final int RATE = 20;
  static final int SECONDS = 60;

  private static final Outcome MISSED = Outcome.under(0.05, "A leak is not found");
  private static final Outcome FALSE_PASS = Outcome.never("A leaking target passes");
  private static final Outcome INVENTED = Outcome.under(0.02, "A healthy target fails");
  private static final Outcome UNDECIDED = Outcome.reported("A healthy target is inconclusive");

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
        trial -> {
          Answer answer = soak(trial, leak);
          boolean found =
              answer
                  .json()
                  .required("findings")
                  .valueStream()
                  .filter(finding -> finding.required("kind").asString().equals("leak"))
                  .anyMatch(finding -> finding.required("sentence").asString().contains(resource));
          return List.of(MISSED.when(!found), FALSE_PASS.when(answer.verdict() == Verdict.PASS));
        });
  }

  private static Case healthy(Retention retention) {
    return new Case(
        retention.name(),
        trial -> {
          Verdict verdict = soak(trial, retention).verdict();
          return List.of(
              INVENTED.when(verdict == Verdict.FAIL), UNDECIDED.when(verdict == Verdict.UNDECIDED));
        });
  }

  private static Answer soak(Trial trial, Retention retention)
      throws IOException, InterruptedException {
    String bytes = String.valueOf(trial.random().nextInt(10_000, 50_000));
    try (Child target = Child.java(SoakTarget.class, retention.name(), bytes)) {
      String url = target.process().inputReader(UTF_8).readLine();
      return trial.proofload(
          "soak",
          "soak %s/ --rate %s --duration %ss --probe jmx:%s"
              .formatted(url, RATE, SECONDS, target.process().pid()));
    }
  }
}
