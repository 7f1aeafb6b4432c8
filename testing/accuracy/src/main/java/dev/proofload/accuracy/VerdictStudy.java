package dev.proofload.accuracy;

import static java.time.Duration.ofMillis;

import dev.proofload.accuracy.CaseRun.ExitVerdict;
import dev.proofload.accuracy.StudyServer.Behaviour;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;

/** Whether {@code run} fails each faulty server, and passes a healthy one under the same plan. */
final class VerdictStudy implements Study {
  private static final StudyOutcome FALSE_PASS = StudyOutcome.never("A faulty server passes");
  private static final StudyOutcome FAULT_INVALID =
      StudyOutcome.withoutTarget("A faulty server's run is invalid");
  private static final StudyOutcome FALSE_FAIL = StudyOutcome.under(0.01, "A healthy server fails");
  private static final StudyOutcome INVALID =
      StudyOutcome.withoutTarget("A healthy server's run is invalid");

  /** The rare step has under 1% of the requests, so the totals hide what happens to it. */
  private static String plan(String url, Load load, String rule) {
    return """
      base: %s
      http: {timeout: 4s}
      grace: 5s
      scenarios:
        common:
          load: {%s, warmup: 1s, duration: 5s}
          steps: [{get: /common}]
        rare:
          load: {%s, warmup: 1s, duration: 5s}
          steps: [{get: /rare}]
      require: [%s]
      """
        .formatted(url, load.common, load.rare, rule);
  }

  private enum Load {
    OPEN("rate: 120", "rate: 1"),
    CLOSED("users: 10, think: 60ms", "users: 1, think: 1s");

    final String common;
    final String rare;

    Load(String common, String rare) {
      this.common = common;
      this.rare = rare;
    }
  }

  /** Each with the rule that it breaks. One with none must fail by default. */
  private enum Fault {
    DELAY("'p95 < 500ms'"),
    ERRORS(""),
    FREEZE("'p99 < 1s'"),
    OVERLOAD("'rate > 90'"),
    SILENCE("");

    final String rule;

    Fault(String rule) {
      this.rule = rule;
    }
  }

  @Override
  public String name() {
    return "verdicts";
  }

  @Override
  public int concurrency() {
    return 3;
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (Fault fault : Fault.values()) {
      for (Load load : Load.values()) {
        String name = fault + "-" + load;
        cases.add(new Case(name, caseRun -> faulty(caseRun, fault, load)));
        cases.add(new Case("no-" + name, caseRun -> healthy(caseRun, fault, load)));
      }
    }
    return cases;
  }

  private static List<Observation> faulty(CaseRun caseRun, Fault fault, Load load)
      throws IOException, InterruptedException {
    ExitVerdict verdict = run(caseRun, injectFault(fault, caseRun.random()), load, fault.rule);
    return List.of(
        FALSE_PASS.observed(verdict == ExitVerdict.PASS),
        FAULT_INVALID.observed(verdict == ExitVerdict.UNDECIDED));
  }

  private static List<Observation> healthy(CaseRun caseRun, Fault absent, Load load)
      throws IOException, InterruptedException {
    Duration reply = ofMillis(caseRun.random().nextInt(1, 10));
    ExitVerdict verdict = run(caseRun, path -> StudyServer.okAfter(reply), load, absent.rule);
    return List.of(
        FALSE_FAIL.observed(verdict == ExitVerdict.FAIL),
        INVALID.observed(verdict == ExitVerdict.UNDECIDED));
  }

  private static ExitVerdict run(CaseRun caseRun, Behaviour behaviour, Load load, String rule)
      throws IOException, InterruptedException {
    try (StudyServer server = new StudyServer(behaviour)) {
      Files.writeString(caseRun.folder().resolve("plan.yaml"), plan(server.url(), load, rule));
      return caseRun.runCommand("run", "run plan.yaml").verdict();
    }
  }

  private static Behaviour injectFault(Fault fault, RandomGenerator random) {
    AtomicLong requests = new AtomicLong();
    return switch (fault) {
      case DELAY -> {
        int every = random.nextInt(2, 11);
        yield path ->
            StudyServer.okAfter(ofMillis(requests.incrementAndGet() % every == 0 ? 600 : 5));
      }
      case ERRORS -> {
        int every = random.nextInt(10, 51);
        yield path -> requests.incrementAndGet() % every == 0 ? 500 : 200;
      }
      case FREEZE -> freeze(ofMillis(random.nextInt(800, 3000)), ofMillis(2500));
      case OVERLOAD -> StudyServer.limitedTo(random.nextInt(60, 81));
      case SILENCE ->
          path -> StudyServer.okAfter(path.equals("/rare") ? Duration.ofHours(1) : ofMillis(5));
    };
  }

  /** Answers nothing for a while, which begins so long after the first request. */
  private static Behaviour freeze(Duration after, Duration length) {
    AtomicLong first = new AtomicLong();
    return path -> {
      long now = System.nanoTime();
      first.compareAndSet(0, now);
      Duration frozen = Duration.ofNanos(now - first.get()).minus(after);
      return StudyServer.okAfter(frozen.isNegative() ? Duration.ZERO : length.minus(frozen));
    };
  }
}
