package dev.proofload.accuracy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleConsumer;

/** Whether {@code compare} tells a slower release from the same one, with one 8 s run a side. */
final class CompareStudy implements Study {
  private static final StudyOutcome FALSE_ALARM =
      StudyOutcome.under(0.05, "A release is slower than itself");
  private static final StudyOutcome SAME_INCONCLUSIVE =
      StudyOutcome.withoutTarget("A release against itself is inconclusive");
  private static final StudyOutcome FALSE_PASS =
      StudyOutcome.never("A release that takes twice as long is the same or faster");
  private static final StudyOutcome SLOWER_INCONCLUSIVE =
      StudyOutcome.withoutTarget("A release that takes twice as long is inconclusive");

  private static volatile long blackhole;

  /** What a request does, given how many times the reference's work that is. */
  private record Workload(String name, DoubleConsumer perform) {}

  @Override
  public String name() {
    return "compare";
  }

  @Override
  public int concurrency() {
    return 3;
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (Workload work :
        List.of(
            new Workload("fixed-wait", factor -> pause(5 * factor)),
            new Workload("varied-wait", factor -> pause(20 * factor * logNormal())),
            new Workload("computation", factor -> compute(Math.round(1e6 * factor))))) {
      cases.add(new Case(work.name() + "-open", caseRun -> run(caseRun, work, "--rate 30")));
      cases.add(
          new Case(
              work.name() + "-closed", caseRun -> run(caseRun, work, "--users 2 --think 50ms")));
    }
    return cases;
  }

  private static List<Observation> run(CaseRun caseRun, Workload work, String load)
      throws IOException, InterruptedException {
    measure(caseRun, "reference", work, 1, load);
    measure(caseRun, "same", work, 1, load);
    measure(caseRun, "slower", work, 2, load);
    String same = compare(caseRun, "same");
    String slower = compare(caseRun, "slower");
    return List.of(
        FALSE_ALARM.observed(same.equals("slower")),
        SAME_INCONCLUSIVE.observed(same.equals("inconclusive")),
        FALSE_PASS.observed(slower.equals("same") || slower.equals("faster")),
        SLOWER_INCONCLUSIVE.observed(slower.equals("inconclusive")));
  }

  private static void measure(
      CaseRun caseRun, String name, Workload work, double factor, String load)
      throws IOException, InterruptedException {
    try (StudyServer server =
        new StudyServer(
            path -> {
              work.perform().accept(factor);
              return 200;
            })) {
      caseRun.runCommand(name, "run %s/work --duration 8s %s".formatted(server.url(), load));
    }
  }

  private static String compare(CaseRun caseRun, String candidate)
      throws IOException, InterruptedException {
    var answer = caseRun.runCommand("compare-" + candidate, "compare reference " + candidate);
    return answer.json().required("verdict").asString();
  }

  private static void pause(double millis) {
    StudyServer.sleep(Duration.ofNanos(Math.round(millis * 1e6)));
  }

  private static double logNormal() {
    return Math.exp(ThreadLocalRandom.current().nextGaussian() / 2);
  }

  /** A fixed amount of work, which takes longer when the processors are shared. */
  private static void compute(long rounds) {
    long state = blackhole | 1;
    for (long i = 0; i < rounds; i++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    blackhole = state;
  }
}
