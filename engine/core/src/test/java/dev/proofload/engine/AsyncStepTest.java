package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** Steps that end on another thread, or after their iteration's code has returned. */
class AsyncStepTest {
  private final Simulation sim = new Simulation();

  private static Plan plan(Load load, Scenario scenario) {
    return Plan.of("send", () -> scenario, load).grace(ofSeconds(5));
  }

  private static StepSpan begin(User user, String step) {
    return ProtocolContext.of(user).beginAsync(step, none -> {});
  }

  private void send(User user, String step, Duration untilAnswer) {
    StepSpan span = begin(user, step);
    sim.after(untilAnswer, () -> span.end(sim.now()));
  }

  @Test
  void oneUserKeepsManyStepsInFlight() {
    Result result =
        sim.run(
            plan(Load.rate(100, ofSeconds(10)).users(1), user -> send(user, "ack", ofMillis(500))));

    assertThat(result.verdict()).isEqualTo(Verdict.PASS);
    assertThat(result.iterations().ok()).isEqualTo(1000);
    assertThat(result.total().count()).isEqualTo(1000);
    assertThat(result.step("ack").latencyMs().min()).isEqualTo(500);
    assertThat(result.step("ack").latencyMs().max()).isEqualTo(500);
    assertThat(result.step("ack").rate()).isEqualTo(100);
  }

  @Test
  void eachStepIsTimedFromWhenItsIterationWasDue() {
    // The first iteration holds the only user for 1.5 s, so the second starts 0.5 s late.
    Scenario scenario =
        user -> {
          send(user, "ack", ofMillis(100));
          send(user, "arrival", ofSeconds(2));
          user.think(ofMillis(user.iteration() == 0 ? 1500 : 0));
        };

    Result result = sim.run(plan(Load.rate(1, ofSeconds(5)).users(1), scenario));

    assertThat(result.step("ack").latencyMs().min()).isEqualTo(100);
    assertThat(result.step("ack").latencyMs().max()).isEqualTo(600);
    assertThat(result.step("arrival").latencyMs().max()).isEqualTo(2500);
    assertThat(result.iterations().ok()).isEqualTo(5);
  }

  @Test
  void theUserStopsAsSoonAsItsLastStepHasEnded() {
    List<Duration> closedAt = new ArrayList<>();
    Scenario scenario =
        user -> {
          sim.elapsed();
          user.resource("connection", () -> () -> closedAt.add(sim.elapsed()));
          send(user, "ack", ofSeconds(3));
        };

    Result result = sim.run(plan(Load.rate(1, ofSeconds(2)).users(1), scenario));

    assertThat(result.iterations().ok()).isEqualTo(2);
    assertThat(closedAt).containsExactly(ofSeconds(4));
  }

  @Test
  void aStepThatNeverEndsIsCutAndFailsTheRun() {
    Scenario scenario =
        user -> send(user, "ack", user.iteration() % 10 == 0 ? ofHours(1) : ofMillis(10));

    Result result = sim.run(plan(Load.rate(10, ofSeconds(10)).users(1), scenario));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.iterations().ok()).isEqualTo(90);
    assertThat(result.iterations().cut()).isEqualTo(10);
    assertThat(result.step("ack").count()).isEqualTo(100);
    assertThat(result.step("ack").latencyMs().max()).isEqualTo(15_000);
    assertThat(result.errors())
        .extracting(ErrorCount::step, ErrorCount::kind, ErrorCount::count)
        .containsExactly(tuple("ack", "cut", 10L));
  }

  @Test
  void aLateFailureFailsItsGroupAndIterationOnce() {
    Failure refused = new Failure("refused", "the whole batch");
    Scenario scenario =
        user ->
            user.step(
                "order",
                () -> {
                  StepSpan span = begin(user, "ack");
                  sim.after(ofMillis(250), () -> span.fail(refused, sim.now()));
                  sim.after(ofMillis(260), () -> span.fail(refused, sim.now()));
                  sim.after(ofMillis(270), () -> span.end(sim.now()));
                  send(user, "arrival", ofMillis(400));
                });

    Result result = sim.run(plan(Load.rate(10, ofSeconds(2)).users(1), scenario));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.iterations().ok()).isZero();
    assertThat(result.iterations().failed()).isEqualTo(20);
    assertThat(result.step("order").failed()).isEqualTo(20);
    assertThat(result.step("ack").count()).isEqualTo(20);
    assertThat(result.step("arrival").failed()).isZero();
    assertThat(result.total().count()).isEqualTo(40);
    assertThat(result.errors())
        .extracting(ErrorCount::step, ErrorCount::count)
        .containsExactly(tuple("ack", 20L));
  }

  @Test
  void aFailureThatTheScenarioThrowsAgainIsOneError() {
    Scenario scenario =
        user -> {
          Failure refused = new Failure("refused", "no");
          StepSpan span = begin(user, "ack");
          sim.after(ofMillis(5), () -> span.fail(refused, sim.now()));
          sim.sleep(ofMillis(10));
          throw refused;
        };

    Result result = sim.run(plan(Load.users(2, ofSeconds(10)).iterations(3), scenario));

    assertThat(result.iterations().failed()).isEqualTo(6);
    assertThat(result.errors())
        .extracting(ErrorCount::step, ErrorCount::count)
        .containsExactly(tuple("ack", 6L));
  }

  @Test
  void aThinkingUserGetsTheGracePeriodForItsSteps() {
    Scenario scenario =
        user -> {
          send(user, "ack", user.id() == 0 ? ofSeconds(4) : ofHours(1));
          user.think(ofHours(1));
        };

    Result result = sim.run(plan(Load.users(2, ofSeconds(1)), scenario));

    assertThat(result.step("ack").count()).isEqualTo(2);
    assertThat(result.step("ack").failed()).isEqualTo(1);
    assertThat(result.iterations().cut()).isEqualTo(2);
    assertThat(result.iterations().cutThinking()).isEqualTo(1);
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @Test
  void aConsumerThatFallsBehindFailsTheRun() {
    // Messages come each 10 ms, and the consumer takes 20 ms for each.
    Scenario scenario = user -> send(user, "arrival", ofMillis(20 + 10 * user.iteration()));

    Result result =
        sim.run(plan(Load.rate(100, ofSeconds(10)).users(1), scenario).grace(ofSeconds(30)));

    assertThat(result.iterations().ok()).isEqualTo(1000);
    assertThat(result.step("arrival").rate()).isBetween(49.0, 51.0);
    assertThat(result.reason()).startsWith("The target fell behind");
  }

  @Test
  void aDiscardedIterationKeepsItsStepAndADiscardedStepIsNotWaitedFor() {
    Scenario scenario =
        user -> {
          send(user, "ack", ofMillis(10));
          begin(user, "unsent").discard();
          if (user.iteration() == 0) {
            ProtocolContext.of(user).discardIteration();
          }
        };

    Result result = sim.run(plan(Load.users(1, ofSeconds(10)).iterations(3), scenario));

    assertThat(result.iterations().ok()).isEqualTo(2);
    assertThat(result.total().count()).isEqualTo(3);
    assertThat(result.errors()).isEmpty();
  }

  @Test
  void realThreadsThatRaceToEndAStepCountItOnce() {
    Result result;
    try (ExecutorService client = Executors.newFixedThreadPool(2)) {
      Scenario scenario =
          user -> {
            ProtocolContext context = ProtocolContext.of(user);
            StepSpan span = begin(user, "ack");
            client.execute(() -> span.end(context.now()));
            client.execute(() -> span.fail(new Failure("refused", "no"), context.now()));
          };
      result = Plan.of(() -> scenario, Load.users(4, ofHours(1)).iterations(500)).run();
    }

    long failed = result.step("ack").failed();
    assertThat(result.total().count()).isEqualTo(2000);
    assertThat(result.iterations().ok()).isEqualTo(2000 - failed);
    assertThat(result.iterations().failed()).isEqualTo(failed);
    assertThat(result.errors().stream().mapToLong(ErrorCount::count).sum()).isEqualTo(failed);
  }

  @Test
  void anErrorHidesWhatWasSent() {
    Scenario scenario =
        user -> {
          StepSpan span =
              ProtocolContext.of(user).beginAsync("ack", each -> each.accept("key", "k-83hd72ksl"));
          Failure echo = new Failure("refused", "got k-83hd72ksl and p-19dj37sna");
          sim.after(ofMillis(5), () -> span.fail(echo, sim.now()));
        };

    Result result =
        sim.run(
            plan(Load.users(1, ofSeconds(1)).iterations(1), scenario)
                .set("password", "p-19dj37sna"));

    assertThat(result.errors().getFirst().sample())
        .startsWith("got ")
        .doesNotContain("83hd72ksl", "19dj37sna");
  }
}
