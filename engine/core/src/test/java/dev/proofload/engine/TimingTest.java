package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.metrics.Interval;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What latency means, with planted delays on virtual time. */
class TimingTest {
  private static final Load ONCE = Load.iterations(1, 1);

  private final Simulation sim = new Simulation();

  private Result run(Load load, Scenario scenario, String... rules) {
    return sim.run(Plan.of(() -> scenario, load).require(rules));
  }

  private void serve(User user, String step, long millis) throws InterruptedException {
    user.step(step, () -> sim.sleep(ofMillis(millis)));
  }

  @Test
  void aFrozenServerCannotHideBehindTheUserThatWaitsForIt() {
    Result result =
        run(
            Load.rate(100, ofSeconds(10)).users(1),
            user -> serve(user, "get", user.iteration() == 200 ? 5000 : 0),
            "p99 < 1s");

    assertThat(result.total().count()).isEqualTo(1000);
    assertThat(result.total().latencyMs().p99()).isCloseTo(4900, withinPercentage(1));
    assertThat(result.total().latencyMs().p75()).isCloseTo(2500, withinPercentage(1));
    assertThat(result.total().serviceMs().p99()).isZero();
    assertThat(result.generator().lagMs().max()).isZero();
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void pacedUsersAreTimedFromTheirDueTimesToo() {
    Result result =
        run(
            Load.users(1, ofSeconds(10)).pace(ofMillis(10)),
            user -> serve(user, "get", user.iteration() == 200 ? 5000 : 0));

    assertThat(result.total().count()).isEqualTo(1000);
    assertThat(result.total().latencyMs().p75()).isCloseTo(2500, withinPercentage(1));
  }

  @Test
  void theStartLagIsChargedToTheFirstStepOnly() {
    Result result =
        run(
            Load.rate(10, ofMillis(200)).users(1),
            user -> {
              user.step(
                  "both",
                  () -> {
                    serve(user, "first", 150);
                    serve(user, "second", 150);
                  });
              serve(user, "third", 100);
            });

    assertThat(result.step("first").latencyMs().max()).isEqualTo(300 + 150);
    assertThat(result.step("both").latencyMs().max()).isEqualTo(300 + 300);
    assertThat(result.step("second").latencyMs().max()).isEqualTo(150);
    assertThat(result.step("third").latencyMs().max()).isEqualTo(100);
    assertThat(result.iterations().latencyMs().max()).isEqualTo(300 + 400);
    assertThat(result.iterations().serviceMs().max()).isEqualTo(400);
  }

  @Test
  void timeoutsAreFailuresThatEnterLatency() {
    Result result =
        run(
            Load.iterations(1, 100),
            user ->
                user.within(
                    ofSeconds(2),
                    () -> serve(user, "get", user.iteration() % 20 == 7 ? 99_000 : 5)));

    assertThat(result.total().failed()).isEqualTo(5);
    assertThat(result.total().latencyMs().p99()).isBetween(2000.0, 2010.0);
    assertThat(result.errors())
        .containsExactly(new Result.ErrorCount("get", "timeout", 5, "not finished within 2s", 0));
  }

  @Test
  void fastFailuresDoNotFlatterThePercentiles() {
    Result result =
        run(
            Load.iterations(1, 100),
            user ->
                user.step(
                    "get",
                    () -> {
                      if (user.iteration() % 2 == 0) {
                        throw new Failure("HTTP 500", "no");
                      }
                      sim.sleep(ofMillis(80));
                    }));

    assertThat(result.total().count()).isEqualTo(100);
    assertThat(result.total().failed()).isEqualTo(50);
    assertThat(result.total().latencyMs().min()).isEqualTo(80);
    assertThat(result.reason()).contains("50 of 100 steps failed", "HTTP 500");
  }

  @Test
  void aGroupIsNotCountedAgainInTheTotal() {
    Result result =
        run(
            ONCE,
            user ->
                user.step(
                    "page",
                    () -> {
                      serve(user, "a", 10);
                      user.think(ofSeconds(3));
                      serve(user, "b", 20);
                      serve(user, "c", 30);
                    }));

    assertThat(result.total().count()).isEqualTo(3);
    assertThat(result.step("page").group()).isTrue();
    assertThat(result.step("page").latencyMs().max()).isEqualTo(60);
    assertThat(result.iterations().latencyMs().max()).isEqualTo(60);
  }

  @Test
  void anIterationWithNoStepIsOneStepNamedAfterItsScenario() {
    class Sleeper implements Scenario {
      @Override
      public void run(User user) throws InterruptedException {
        sim.sleep(ofMillis(7));
      }
    }

    Result result = sim.run(Plan.of(Sleeper::new, Load.iterations(2, 3)));

    assertThat(result.step("Sleeper").count()).isEqualTo(6);
    assertThat(result.total().latencyMs().p50()).isEqualTo(7);
  }

  @Test
  void aProtocolsCheckStaysOutsideItsRequest() {
    Result result =
        run(
            ONCE,
            user -> {
              StepSpan request = ProtocolContext.of(user).begin("GET /");
              sim.sleep(ofSeconds(1));
              long whole = sim.now();
              sim.sleep(ofMillis(200));
              request.count("bytes", 35);
              request.time("connect", 2_000_000);
              request.end(whole);
            });

    assertThat(result.total().latencyMs().max()).isEqualTo(1000);
    assertThat(result.counters()).containsEntry("bytes", 35L);
    assertThat(result.timers().getFirst().latencyMs().max()).isEqualTo(2);
  }

  @Test
  void untilIncludesItsWaits() {
    AtomicInteger polls = new AtomicInteger();
    Result result =
        run(
            ONCE,
            user ->
                user.until(
                    "order",
                    ofMillis(500),
                    ofSeconds(30),
                    () -> {
                      serve(user, "poll", 5);
                      return polls.incrementAndGet() == 20;
                    }));

    assertThat(result.step("order").latencyMs().max()).isEqualTo(9600);
    assertThat(result.total().count()).isEqualTo(20);
  }

  @Test
  void untilFailsAsATimeout() {
    Result result =
        run(ONCE, user -> user.until("order", ofSeconds(4), ofSeconds(10), () -> false));

    assertThat(result.step("order").latencyMs().max()).isEqualTo(10_000);
    assertThat(result.errors().getFirst().kind()).isEqualTo("timeout");
  }

  @Test
  void warmUpStartStopAndSharedValuesAreOutsideTheFigures() {
    Scenario scenario =
        new Scenario() {
          @Override
          public void start(User user) throws InterruptedException {
            serve(user, "login", 3000);
          }

          @Override
          public void run(User user) throws InterruptedException {
            boolean warming = sim.elapsed().toMillis() < 2000;
            user.step(
                "get",
                () -> {
                  user.shared(
                      "token",
                      ofSeconds(1),
                      () -> {
                        serve(user, "token", 100);
                        return "made";
                      });
                  sim.sleep(ofMillis(warming ? 900 : 100));
                });
          }

          @Override
          public void stop(User user) throws InterruptedException {
            serve(user, "logout", 3000);
          }
        };

    Result result = run(Load.users(1, ofSeconds(10)).warmup(ofSeconds(2)), scenario);

    assertThat(result.seconds()).isEqualTo(10);
    assertThat(result.steps()).extracting(Result.Step::name).containsExactly("get");
    assertThat(result.step("get").group()).isFalse();
    assertThat(result.total().latencyMs().max()).isEqualTo(100);
  }

  @Test
  void workBelongsToTheStageThatHoldsItsDueTime() {
    Result result =
        run(
            Load.rate(
                Stage.hold(10, ofSeconds(2)).named("slow"),
                Stage.hold(10, ofSeconds(2)).named("fast")),
            user -> serve(user, "get", sim.elapsed().toMillis() < 2000 ? 900 : 10),
            "min >= 900ms during slow",
            "p95 <= 11ms during fast",
            "max <= 800ms during fast",
            "rate >= 10 during slow",
            "rate <= 10 during fast");

    assertThat(result.passed()).as(result.reason()).isTrue();
    assertThat(result.total().count()).isEqualTo(40);
  }

  @Test
  void theIntervalsAddUpToTheSummary() {
    AtomicInteger served = new AtomicInteger();
    Result result =
        run(
            Load.users(7, ofMillis(4500)),
            user -> {
              served.incrementAndGet();
              serve(user, "get", 1 + user.random().nextInt(40));
            });

    assertThat(result.total().count()).isEqualTo(served.get());
    assertThat(sim.intervals().stream().mapToLong(i -> i.all().total().count()).sum())
        .isEqualTo(served.get());
    assertThat(sim.intervals()).extracting(Interval::measured).containsExactly(1., 1., 1., 1., .5);
    assertThat(sim.intervals()).extracting(Interval::users).containsOnly(7);
  }

  @Test
  void stepsOnAScenariosOwnThreadsAreCountedOnce() {
    Result result =
        run(
            ONCE,
            user -> {
              List<CompletableFuture<Void>> done = new ArrayList<>();
              for (int i = 0; i < 3; i++) {
                done.add(
                    CompletableFuture.runAsync(
                        () ->
                            user.step(
                                "outer", () -> user.step("inner", () -> user.think(ofMillis(9)))),
                        task -> sim.start("own", task)));
              }
              done.forEach(CompletableFuture::join);
            });

    assertThat(result.total().count()).isEqualTo(3);
    assertThat(result.step("outer").count()).isEqualTo(3);
  }
}
