package dev.proofload.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.distributed.LoadShare;
import dev.proofload.metrics.UserStatus;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.store.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a scenario gets from its user. */
class UserTest {
  private final Simulation sim = new Simulation();
  private final List<String> seen = new ArrayList<>();

  private static Feed rows(int count, Feed.Order order) {
    return Feed.of(IntStream.range(0, count).mapToObj(n -> Map.of("n", "" + n)).toList(), order);
  }

  private Plan reading(Feed feed, Load load, Simulation sim) {
    Scenario scenario =
        user -> {
          seen.add(user.feed("rows").get("n"));
          assertThat(user.feed("rows").get("n")).isEqualTo(seen.getLast());
          sim.sleep(ofMillis(10));
        };
    return Plan.of(() -> scenario, load).feed("rows", feed);
  }

  @Test
  void aFeedUsedOnceGivesEachRowOnceOverAllSharesAndThenEndsTheRun() {
    for (int node = 0; node < 3; node++) {
      Simulation sim = new Simulation();
      Plan plan = reading(rows(1000, Feed.Order.ONCE), Load.users(50, ofHours(1)), sim);

      Result result = sim.run(plan, new LoadShare(node, 3));

      result.assertPassed();
      assertThat(result.reason()).startsWith("The feed 'rows' ran out after its 1,000 rows");
      assertThat(result.iterations().scheduled()).isEqualTo(node == 0 ? 334 : 333);
    }
    assertThat(seen).hasSize(1000).doesNotHaveDuplicates();
  }

  @Test
  void arrivalsThatWaitWhenAFeedRunsOutAreNotMissed() {
    Scenario scenario =
        user -> {
          user.feed("rows");
          sim.sleep(ofMillis(user.iteration() == 95 ? 1000 : 1));
        };
    Plan plan = Plan.of(() -> scenario, Load.rate(100, ofHours(1)).users(1));

    Result result = sim.run(plan.feed("rows", rows(100, Feed.Order.ONCE)));

    result.assertPassed();
    assertThat(result.iterations().scheduled()).isEqualTo(100);
  }

  @Test
  void aResourceThatKeepsFailingToOpenLeavesOnlyItsLatestSecretsBehind() {
    Scenario scenario =
        user ->
            user.resource(
                "database",
                () -> {
                  ProtocolContext.of(user).addSecrets(all -> seen.add("asked"));
                  throw new Failure(user.iteration() < 99 ? "down" : "last", "refused");
                });

    sim.run(Plan.of(() -> scenario, Load.iterations(1, 100)));

    // Each of the two kinds has its name and its sample masked.
    assertThat(seen).hasSize(4);
  }

  @Test
  void aLaterPhaseDoesNotReuseSpentRows() {
    sim.run(
        reading(rows(9, Feed.Order.ONCE), Load.iterations(1, 2), sim)
            .using(PhaseDirector.repeat(2)));

    assertThat(seen).containsExactly("0", "1", "2", "3");
  }

  @Test
  void eachRepeatHasItsOwnLuck() {
    Plan plan = reading(rows(1000, Feed.Order.RANDOM), Load.iterations(1, 5), sim);
    sim.run(plan.seed(1).using(PhaseDirector.repeat(2)));

    assertThat(seen.subList(0, 5)).isNotEqualTo(seen.subList(5, 10));
  }

  @Test
  void aCycleStartsAgain() {
    sim.run(reading(rows(2, Feed.Order.CYCLE), Load.iterations(1, 5), sim));

    assertThat(seen).containsExactly("0", "1", "0", "1", "0");
  }

  @Test
  void eachUserKeepsItsOwnRow() {
    sim.run(reading(rows(5, Feed.Order.PER_USER), Load.iterations(2, 2), sim));

    assertThat(seen).containsExactlyInAnyOrder("0", "0", "1", "1");
  }

  @Test
  void tooFewRowsForTheUsersIsRefused() {
    Plan plan = reading(rows(5, Feed.Order.PER_USER), Load.iterations(6, 1), sim);

    assertThatThrownBy(() -> sim.run(plan))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("5 rows");
    assertThat(seen).isEmpty();
  }

  @Test
  void theSeedRepeatsRandomRows() {
    for (long seed : new long[] {1, 1, 2}) {
      Simulation sim = new Simulation();
      sim.run(reading(rows(1000, Feed.Order.RANDOM), Load.iterations(2, 5), sim).seed(seed));
    }

    assertThat(seen.subList(0, 10))
        .doesNotHaveDuplicates()
        .isEqualTo(seen.subList(10, 20))
        .isNotEqualTo(seen.subList(20, 30));
  }

  @Test
  void aSharedValueIsMadeOnceForEachLifetime() {
    AtomicInteger made = new AtomicInteger();
    Scenario scenario =
        user -> {
          user.shared(
              "token",
              ofSeconds(4),
              () -> {
                sim.sleep(ofMillis(300));
                return made.incrementAndGet();
              });
          sim.sleep(ofMillis(10));
        };

    Result result = sim.run(Plan.of(() -> scenario, Load.users(20, ofSeconds(10))));

    assertThat(made).hasValue(3);
    assertThat(result.total().latencyMs().max()).isEqualTo(10);
  }

  @Test
  void secretsStayOutOfTheHistory() {
    Scenario scenario =
        user -> {
          ProtocolContext.of(user).addSecrets(each -> each.accept("Cookie", "crumb-1234"));
          String token = user.shared("login", () -> "shared-5678");
          String all =
              String.join(
                  " ",
                  URLEncoder.encode(user.setting("code"), UTF_8),
                  user.feed("people").get("word"),
                  "crumb-1234",
                  token);
          user.step(
              "GET /?api_key=abcdef&page=2",
              () -> {
                throw new IllegalStateException("denied " + all);
              });
        };

    sim.run(
        Plan.of(() -> scenario, Load.iterations(1, 1))
            .set("code", "open sesame!")
            .feed("people", Feed.of(List.of(Map.of("word", "hunter2")), Feed.Order.CYCLE)));

    assertThat(Json.pretty(sim.history()))
        .contains("denied", "page=2")
        .doesNotContain("sesame", "hunter2", "crumb", "shared-5678", "abcdef");
  }

  @Test
  void aRowThatWasTakenForAHeaderStaysOutOfTheHistory() {
    Feed headless = Feed.of(List.of(Map.of("hunter2", "x")), Feed.Order.CYCLE);

    assertThatThrownBy(() -> sim.run(reading(headless, Load.iterations(1, 1), sim)))
        .isInstanceOf(BadInput.class);
    assertThat(Json.pretty(sim.history())).contains("no column 'n'").doesNotContain("hunter2");
  }

  @Test
  void eachUsersStateCanBeAskedFor() {
    List<UserStatus> midway = new ArrayList<>();
    sim.after(ofMillis(2500), () -> midway.addAll(sim.current().users()));
    Scenario scenario =
        user -> {
          if (user.id() == 0) {
            user.think(ofSeconds(1));
            return;
          }
          user.step(
              "pay",
              () -> {
                sim.sleep(ofSeconds(2));
                throw new Failure("declined", "no funds");
              });
        };

    sim.run(Plan.of("shop", () -> scenario, Load.users(2, ofSeconds(3))));

    assertThat(midway)
        .containsExactly(
            new UserStatus(0, "shop", "thinking", 2, 2, ""),
            new UserStatus(1, "shop", "running pay", 1, 2, "pay: declined"));
  }
}
