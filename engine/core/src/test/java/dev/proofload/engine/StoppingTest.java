package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.UserStatus;
import dev.proofload.spi.ProtocolContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Every run ends, and says how. */
class StoppingTest {
  private final Simulation sim = new Simulation();
  private final List<String> log = new ArrayList<>();

  private Plan plan(Load load, Scenario onStart, Scenario onRun) {
    return Plan.of(
        () ->
            new Scenario() {
              @Override
              public void start(User user) throws Exception {
                user.resource("line", () -> () -> log.add("closed"));
                onStart.run(user);
              }

              @Override
              public void run(User user) throws Exception {
                log.add("ran");
                onRun.run(user);
              }

              @Override
              public void stop(User user) {
                user.think(ofMillis(50));
                log.add("stopped");
              }
            },
        load);
  }

  private Plan plan(Load load, Scenario onRun) {
    return plan(load, user -> {}, onRun);
  }

  private int count(String what) {
    return Collections.frequency(log, what);
  }

  @Test
  void workThatNeverAnswersIsCutWhenTheGraceEnds() {
    Result result =
        sim.run(
            plan(Load.users(3, ofSeconds(2)), user -> user.step("get", () -> sim.sleep(ofHours(1))))
                .grace(ofSeconds(5)));

    assertThat(result.iterations().cut()).isEqualTo(3);
    assertThat(result.step("get").latencyMs().min()).isEqualTo(7000);
    assertThat(result.errors()).extracting(Result.ErrorCount::kind).containsExactly("cut");
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(count("stopped")).isEqualTo(3);
  }

  @Test
  void theStartTimeoutCanBeSet() {
    Plan slow =
        plan(
            Load.users(2, ofSeconds(1)).iterations(1), user -> sim.sleep(ofMinutes(1)), user -> {});

    assertThat(sim.run(slow.startTimeout(ofSeconds(59))).reason())
        .contains("had not finished starting after 59s", "--start-timeout", "No load was sent.");
    assertThat(sim.run(slow.startTimeout(ofSeconds(61))).iterations().ok()).isEqualTo(2);
    assertThatThrownBy(() -> slow.startTimeout(ofSeconds(0))).isInstanceOf(BadInput.class);
  }

  @Test
  void entitiesThatAreThinkingAreCutAndTheRunPasses() {
    Scenario entity =
        user -> {
          user.step("create", () -> sim.sleep(ofMillis(5)));
          user.think(ofMinutes(10));
          user.step("finish", () -> sim.sleep(ofMillis(5)));
        };

    Result result = sim.run(plan(Load.rate(1, ofMinutes(12)), entity));

    result.assertPassed();
    assertThat(result.iterations().ok()).isEqualTo(145);
    assertThat(result.iterations().cut()).isEqualTo(575);
    assertThat(result.iterations().latencyMs().max()).isEqualTo(10);
    assertThat(result.errors()).isEmpty();
  }

  @Test
  void busyEntitiesAreCutInTheirThinkTimeAndNotInARequest() {
    Scenario entity =
        user -> {
          for (int move = 0; move < 600; move++) {
            user.step("move", () -> sim.sleep(ofMillis(170)));
            user.think(ofSeconds(1));
          }
        };

    Result result = sim.run(plan(Load.rate(1, ofSeconds(40)), entity));

    result.assertPassed();
    assertThat(result.iterations().cutThinking()).isEqualTo(40);
    assertThat(result.notes()).singleElement().asString().contains("40 iterations");
    assertThat(count("stopped")).isEqualTo(sim.current().users().size());
  }

  @Test
  void aThinkUnderADeadlineIsNotDrawnOutUntilItTimesOut() {
    Scenario scenario =
        user -> {
          user.think(ofSeconds(25));
          user.within(ofSeconds(2), () -> user.think(ofSeconds(1)));
        };

    assertThat(sim.run(plan(Load.users(1, ofMillis(1)), scenario)).iterations().ok()).isOne();
  }

  @Test
  void cuttingAUserDoesNotReadItsValuesFromAnotherThread() {
    Scenario scenario =
        user -> {
          Thread own = Thread.currentThread();
          ProtocolContext.of(user)
              .addSecrets(all -> log.add(own.equals(Thread.currentThread()) ? "own" : "foreign"));
          sim.sleep(ofHours(1));
        };

    assertThat(sim.run(plan(Load.users(1, ofSeconds(1)), scenario)).iterations().cut()).isOne();
    assertThat(log).doesNotContain("foreign");
  }

  @Test
  void aUserWhoThinksForAnHourIsNamedAndNotWaitedFor() {
    Result result =
        sim.run(
            plan(
                Load.users(1, ofSeconds(1)),
                user -> {
                  user.step("get", () -> {});
                  user.think(ofHours(1));
                }));

    assertThat(sim.intervals()).hasSize(2);
    assertThat(result.notes()).singleElement().asString().contains("user 0", "StoppingTest.java:");
  }

  @Test
  void aUserWhoIgnoresInterruptsIsNamedAndLeftBehind() {
    Scenario stubborn =
        user -> {
          while (user.id() == 1) {
            Thread.interrupted();
            sim.parkUntil(sim.now() + 1_000_000_000);
          }
          sim.sleep(ofMillis(10));
        };

    Result result = sim.run(plan(Load.users(2, ofSeconds(1)), stubborn).grace(ofSeconds(1)));

    assertThat(result.iterations().cut()).isEqualTo(1);
    assertThat(result.notes()).singleElement().asString().contains("User 1", "StoppingTest.java:");
    assertThat(sim.current().users()).extracting(UserStatus::state).containsExactly("done", "cut");
  }

  @Test
  void oneUserWhoCannotStartCallsOffTheLoad() {
    Scenario start =
        user -> {
          sim.sleep(ofMillis(user.id() == 41 ? 500 : 1));
          if (user.id() == 41) {
            throw new IOException("no such account");
          }
        };

    Result result = sim.run(plan(Load.users(100, ofSeconds(10)), start, user -> {}));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("User 41", "no such account", "No load was sent");
    assertThat(count("ran")).isZero();
    assertThat(count("stopped")).isEqualTo(99);
    assertThat(count("closed")).isEqualTo(100);
  }

  @Test
  void oneUserWhoHangsInStartCallsOffTheLoadAfterThirtySeconds() {
    Scenario start = user -> sim.sleep(user.id() == 41 ? ofHours(1) : ofSeconds(29));

    Result result = sim.run(plan(Load.users(100, ofSeconds(10)), start, user -> {}));

    assertThat(result.reason()).contains("User 41", "after 30s", "StoppingTest.java:");
    assertThat(count("ran")).isZero();
    assertThat(count("stopped")).isEqualTo(99);
  }

  @Test
  void aPoolsUserWhoCannotStartFailsOneArrivalAndIsTriedAgain() {
    Scenario start =
        user -> {
          if (user.id() > 0) {
            throw new Failure("HTTP 429", "too many logins");
          }
        };

    Result result =
        sim.run(
            plan(
                Load.rate(100, ofSeconds(10)).users(1).maxUsers(1000),
                start,
                user -> sim.sleep(ofMillis(95))));

    assertThat(result.iterations().ok()).isEqualTo(100);
    assertThat(result.iterations().failed()).isEqualTo(900);
    assertThat(sim.current().users()).hasSize(2);
  }

  @Test
  void anInterruptedRunStopsItsUsersAndIsNotComplete() {
    sim.after(
        ofMillis(3500), () -> sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped.")));

    Result result =
        sim.run(
            plan(Load.rate(50, ofHours(1)), user -> sim.sleep(ofMillis(100)))
                .teardown(user -> log.add("torn down")));

    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isBetween(3.4, 3.5);
    assertThat(result.iterations().ok())
        .isEqualTo(result.iterations().scheduled())
        .isEqualTo(count("ran"));
    assertThat(count("stopped")).isEqualTo(10);
    assertThat(log).endsWith("torn down");
  }

  @Test
  void theSetUpsValuesBecomeSettings() {
    Result result =
        sim.run(
            plan(Load.iterations(2, 1), user -> log.add(user.setting("shop")))
                .setup(user -> Map.of("shop", user.call("create", () -> "seven")))
                .teardown(user -> log.add("drop " + user.setting("shop"))));

    assertThat(count("seven")).isEqualTo(2);
    assertThat(log).endsWith("drop seven");
    assertThat(result.total().count()).isEqualTo(2);
  }

  @Test
  void aFailedSetUpSendsNoLoad() {
    Result result =
        sim.run(
            plan(Load.iterations(2, 1), user -> {})
                .setup(
                    user -> Map.of("shop", "" + user.call("create", () -> Integer.parseInt("x"))))
                .teardown(user -> log.add("torn down")));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("set-up failed in 'create'", "NumberFormatException");
    assertThat(log).isEmpty();
  }

  @Test
  void aMissingSettingEndsTheRunAsBadInput() {
    Plan plan = plan(Load.users(5, ofHours(1)), user -> user.setting("bsae")).set("base", "x");

    assertThatThrownBy(() -> sim.run(plan))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("--set bsae=VALUE. Did you mean 'base'?");
    assertThat(count("stopped")).isEqualTo(5);
  }

  @Test
  void aDeadlineClosesWhatItsActionOpenedAndTheNextIterationIsClean() {
    Scenario scenario =
        user ->
            user.within(
                ofSeconds(1),
                () -> {
                  user.resource("inner", () -> () -> log.add("closed inner"));
                  user.within(
                      ofHours(1), () -> user.think(ofSeconds(user.iteration() == 0 ? 9 : 0)));
                });

    Result result = sim.run(plan(Load.iterations(1, 3), scenario));

    assertThat(result.iterations().failed()).isEqualTo(1);
    assertThat(result.iterations().ok()).isEqualTo(2);
    assertThat(count("closed inner")).isEqualTo(2);
    assertThat(count("closed")).isEqualTo(1);
  }
}
