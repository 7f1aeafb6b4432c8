package dev.proofload.accuracy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleConsumer;

/** Whether {@code compare} tells a slower release from the same one, with one 8 s run a side. */
final class CompareStudy implements Study {
  private static final Outcome FALSE_ALARM = Outcome.under(0.05, "A release is slower than itself");
  private static final Outcome UNDECIDED =
      Outcome.reported("A release against itself is inconclusive");
  private static final Outcome FALSE_PASS =
      Outcome.never("A release that takes twice as long is the same or faster");
  private static final Outcome UNPROVEN =
      Outcome.reported("A release that takes twice as long is inconclusive");

  private static volatile long computed;

  /** What a request does, given how many times the reference's work that is. */
  private record Work(String name, DoubleConsumer perform) {}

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
    for (Work work :
        List.of(
            new Work("fixed-wait", factor -> pause(5 * factor)),
            new Work("varied-wait", factor -> pause(20 * factor * logNormal())),
            new Work("computation", factor -> compute(Math.round(1e6 * factor))))) {
      cases.add(new Case(work.name() + "-open", trial -> run(trial, work, "--rate 30")));
      cases.add(
          new Case(work.name() + "-closed", trial -> run(trial, work, "--users 2 --think 50ms")));
    }
    return cases;
  }

  private static List<Observation> run(Trial trial, Work work, String load)
      throws IOException, InterruptedException {
    measure(trial, "reference", work, 1, load);
    measure(trial, "same", work, 1, load);
    measure(trial, "slower", work, 2, load);
    String same = compare(trial, "same");
    String slower = compare(trial, "slower");
    return List.of(
        FALSE_ALARM.when(same.equals("slower")),
        UNDECIDED.when(same.equals("inconclusive")),
        FALSE_PASS.when(slower.equals("same") || slower.equals("faster")),
        UNPROVEN.when(slower.equals("inconclusive")));
  }

  private static void measure(Trial trial, String name, Work work, double factor, String load)
      throws IOException, InterruptedException {
    try (Server server =
        new Server(
            path -> {
              work.perform().accept(factor);
              return 200;
            })) {
      trial.proofload(name, "run %s/work --duration 8s %s".formatted(server.url(), load));
    }
  }

  private static String compare(Trial trial, String candidate)
      throws IOException, InterruptedException {
    var answer = trial.proofload("compare-" + candidate, "compare reference " + candidate);
    return answer.json().required("verdict").asString();
  }

  private static void pause(double millis) {
    Server.sleep(Duration.ofNanos(Math.round(millis * 1e6)));
  }

  private static double logNormal() {
    return Math.exp(ThreadLocalRandom.current().nextGaussian() / 2);
  }

  /** A fixed amount of work, which takes longer when the processors are shared. */
  private static void compute(long rounds) {
    long state = computed | 1;
    for (long i = 0; i < rounds; i++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    computed = state;
  }
}
