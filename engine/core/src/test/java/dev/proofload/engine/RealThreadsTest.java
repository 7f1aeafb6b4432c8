package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Threads;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProtocolContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The engine on real threads. These check counts and endings, never speed. */
class RealThreadsTest {
  @ParameterizedTest
  @EnumSource(Threads.class)
  void everyIterationIsCountedOnce(Threads threads) {
    LongAdder ran = new LongAdder();
    Scenario scenario = user -> user.step("add", ran::increment);

    Result result =
        Plan.of("closed", () -> scenario, Load.iterations(8, 5000))
            .and("open", () -> scenario, Load.rate(20_000, ofMillis(200)).maxUsers(20))
            .threads(threads)
            .run();

    assertThat(result.total().count()).isEqualTo(ran.sum()).isEqualTo(44_000);
  }

  @Test
  void aUserWhoSpinsForEverIsNamedAndTheRunEnds() {
    AtomicBoolean released = new AtomicBoolean();
    CountDownLatch spinning = new CountDownLatch(1);
    Scenario scenario =
        user -> {
          spinning.countDown();
          while (!released.get()) {
            Thread.onSpinWait();
          }
        };
    Run run = new Run(Plan.of(() -> scenario, Load.iterations(1, 1)).grace(Duration.ZERO));

    Result result =
        run.execute(
            entry -> {
              if (spinning.getCount() == 0) {
                run.stop(new Event(Event.Kind.INTERRUPTED, "Stopped."));
              }
            });
    released.set(true);

    assertThat(result.iterations().cut()).isEqualTo(1);
    assertThat(result.notes()).anyMatch(note -> note.matches("User 0 .*RealThreadsTest.java:.*"));
  }

  @Test
  void interruptingTheCallerStopsTheRunInOrder() {
    Thread caller = Thread.currentThread();
    Scenario scenario =
        user -> {
          if (user.iteration() == 0) {
            caller.interrupt();
          }
          user.think(ofMillis(1));
        };

    Result result = Plan.of(() -> scenario, Load.users(1, ofHours(1))).run();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.complete()).isFalse();
  }

  @Test
  void aTryRunsEachScenarioOnceWithoutThinking() {
    List<String> lines = new ArrayList<>();
    Scenario scenario =
        user -> {
          user.think(ofHours(1));
          user.step(
              "get", () -> ProtocolContext.of(user).trace("sent " + user.setting("password")));
        };

    Result result =
        Plan.of("a", () -> scenario, Load.rate(100, ofHours(1)))
            .and("b", () -> scenario, Load.users(9, ofHours(1)))
            .set("password", "hunter2")
            .require("rate > 1000000")
            .tryOnce(lines::add);

    result.assertPassed();
    assertThat(result.total().count()).isEqualTo(2);
    assertThat(lines).contains("sent ***", "skipped: think 60 min");
  }
}
