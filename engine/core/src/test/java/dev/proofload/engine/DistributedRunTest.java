package dev.proofload.engine;

import static dev.proofload.engine.SimulatedNodes.COORDINATOR;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.Stage;
import dev.proofload.StateTable;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.UserStatus;
import dev.proofload.spi.PhaseDirector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run on several nodes gives what one large machine would have. */
class DistributedRunTest {
  private final Simulation sim = new Simulation();
  private final SimulatedNodes cluster = new SimulatedNodes(sim, 3);
  private final List<Long> times = new ArrayList<>();

  /** Each iteration notes when it began, and takes this long. */
  private Plan taking(long millis, Load load) {
    return Plan.of(
        () ->
            user -> {
              times.add(sim.now());
              sim.sleep(ofMillis(millis));
            },
        load);
  }

  private static Feed rows(int count, Feed.Order order) {
    return Feed.of(IntStream.range(0, count).mapToObj(i -> Map.of("n", "" + i)).toList(), order);
  }

  @Property(tries = 25, seed = "9")
  void anyLoadGivesTheFiguresOfOneMachine(
      @ForAll @IntRange(min = 1, max = 5) int nodes,
      @ForAll @IntRange(min = 1, max = 23) int level,
      @ForAll @IntRange(min = 0, max = 4) int shape) {
    Duration time = ofMillis(2500);
    Load load =
        List.of(
                Load.rate(Stage.ramp(0, level, time), Stage.hold(level, time).named("hold")),
                Load.rate(level, time).warmup(ofMillis(700)),
                Load.users(Stage.ramp(0, level, time)),
                Load.users(level, time).pace(ofMillis(300)).warmup(ofSeconds(1)),
                Load.iterations(level, 7))
            .get(shape);
    Function<Simulation, Plan> plan =
        on -> Plan.of(() -> user -> user.step("a", () -> on.sleep(ofMillis(170))), load).seed(1);
    Simulation one = new Simulation();
    Simulation many = new Simulation();

    Result alone = one.run(plan.apply(one));
    Result shared = new SimulatedNodes(many, nodes).run(node -> plan.apply(many).seed(2L + node));

    assertThat(shared.iterations()).isEqualTo(alone.iterations());
    assertThat(shared.steps()).isEqualTo(alone.steps());
    assertThat(shared.reason()).isEqualTo(alone.reason());
    Function<Interval, List<Object>> second =
        it -> List.of(it.start(), it.measured(), it.asked(), it.all().started().count());
    assertThat(many.intervals().stream().map(second))
        .containsExactlyElementsOf(one.intervals().stream().map(second).toList());
  }

  @Test
  void oneArrivalASecondIsEvenlySpreadWhateverTheClocksSay() {
    Result result = cluster.run(node -> taking(1, Load.rate(1, ofSeconds(9))));

    assertThat(times)
        .map(time -> time - times.getFirst())
        .isEqualTo(IntStream.range(0, 9).mapToObj(s -> ofSeconds(s).toNanos()).toList());
    assertThat(result.generator().nodes()).extracting(Result.Node::steps).containsOnly(3L);
    assertThat(result.seconds()).isEqualTo(9);
  }

  @Test
  void twoUsersOnThreeNodesAreTwoUsers() {
    Result result = cluster.run(node -> taking(100, Load.users(2, ofSeconds(2))));

    assertThat(result.users()).isEqualTo(2);
    assertThat(result.total().count()).isEqualTo(40);
    assertThat(result.generator().nodes()).extracting(Result.Node::users).containsExactly(1, 1, 0);
    assertThat(sim.current().users()).extracting(UserStatus::id).containsExactly(0, 1);
  }

  @Test
  void percentilesAreMergedAndNotAveraged() {
    Result result =
        cluster.run(node -> taking(node == 0 ? 10 : 1000, Load.users(2, ofSeconds(10))));

    assertThat(result.total().count()).isEqualTo(1010);
    assertThat(result.total().latencyMs().p99()).isCloseTo(10, within(0.01));
    assertThat(result.total().latencyMs().max()).isEqualTo(1000);
    assertThat(result.generator().nodes())
        .extracting(Result.Node::meanMs)
        .containsExactly(10.0, 1000.0, 0.0);
  }

  @Test
  void aNodeThatEndsAfterTheOthersIsCounted() {
    Result result = cluster.run(node -> taking(node == 2 ? 4500 : 10, Load.iterations(3, 1)));

    assertThat(result.iterations().ok()).isEqualTo(3);
    assertThat(sim.intervals()).extracting(Interval::seconds).containsExactly(1., 1., 1., 1., .5);
    assertThat(result.complete()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"50, 5", "50, 200", "2, 5", "1, 5"})
  void eachRowIsUsedOnceBeforeTheRunEnds(int users, int millisOnOneNode) {
    List<String> used = new ArrayList<>();
    Result result =
        cluster.run(
            node -> {
              Scenario scenario =
                  user -> {
                    used.add(user.feed("rows").get("n"));
                    sim.sleep(ofMillis(node == 1 ? millisOnOneNode : 5));
                  };
              return Plan.of(() -> scenario, Load.users(users, ofSeconds(60)))
                  .feed("rows", rows(1000, Feed.Order.ONCE));
            });

    assertThat(used).hasSize(1000).doesNotHaveDuplicates();
    assertThat(result.iterations().ok()).isEqualTo(1000);
    assertThat(result.iterations().latencyMs().max()).isEqualTo(millisOnOneNode);
    assertThat(result.reason()).startsWith("The feed 'rows' ran out after its 1,000 rows");
    assertThat(result.verdict()).isEqualTo(Verdict.PASS);
    assertThat(result.seconds()).isLessThan(6);
    assertThat(cluster.reports).filteredOn(NodeMessage.Wants.class::isInstance).hasSizeLessThan(40);
  }

  @Test
  void aGrowingPoolFindsARowForEachUser() {
    List<String> used = new ArrayList<>();
    Scenario scenario =
        user -> {
          used.add(user.feed("own").get("n"));
          sim.sleep(ofSeconds(2));
        };
    Load load = Load.rate(20, ofSeconds(1)).users(11).maxUsers(20);

    cluster.run(node -> Plan.of(() -> scenario, load).feed("own", rows(20, Feed.Order.PER_USER)));

    assertThat(used).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void aPoolWithNoUserForSomeNodeIsRefused() {
    assertThatThrownBy(() -> cluster.run(node -> taking(1, Load.rate(9, ofSeconds(1)).users(2))))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("--max-users");
  }

  @Test
  void eachNodeHasItsOwnUniqueNumbers() {
    cluster.run(node -> taking(1, Load.iterations(3, 1)));

    List<Long> firsts =
        cluster.orders.stream()
            .filter(CoordinatorMessage.Enlist.class::isInstance)
            .map(order -> ((CoordinatorMessage.Enlist) order).unique())
            .toList();
    assertThat(List.of(firsts.get(1) - firsts.get(0), firsts.get(2) - firsts.get(1)))
        .containsOnly(1_000_000_000_000L);
  }

  @Test
  void setUpAndTearDownRunOnceAndWhatIsSavedReachesEachNode() {
    List<String> log = new ArrayList<>();
    cluster.run(
        node ->
            Plan.of(() -> user -> log.add(user.setting("token")), Load.iterations(3, 1))
                .setup(user -> Map.of("token", "from " + node + " " + log.add("up")))
                .teardown(user -> log.add("down")));

    assertThat(log).containsExactly("up", "from -1 true", "from -1 true", "from -1 true", "down");
  }

  @Test
  void theTargetIsProbedOnceAndUsersStopAfterItsLastCount() {
    List<String> log = new ArrayList<>();
    record Counter(int node, List<String> log, Simulation sim) implements Probe {
      @Override
      public String name() {
        return "db";
      }

      @Override
      public Duration patience() {
        return ofSeconds(5);
      }

      @Override
      public Sampler open() {
        return into -> {
          into.gauge("node", node);
          if (into.isLast()) {
            sim.sleep(ofSeconds(1));
            log.add("counted");
          }
        };
      }
    }
    class Leaves implements Scenario {
      @Override
      public void run(User user) throws InterruptedException {
        sim.sleep(ofSeconds(1L + user.id()));
      }

      @Override
      public void stop(User user) {
        log.add("stopped");
      }
    }

    Result result =
        cluster.run(
            node -> Plan.of(Leaves::new, Load.iterations(3, 1)).probe(new Counter(node, log, sim)));

    assertThat(log).containsExactly("counted", "stopped", "stopped", "stopped");
    assertThat(result.gauges()).extracting(Result.Gauge::max).containsExactly((double) COORDINATOR);
  }

  @ParameterizedTest
  @CsvSource({"EACH_NODE_SUMMED, 60", "EACH_NODE_HIGHEST, 30"})
  void aProbeOnEachNodeGivesOneGauge(Probe.Place place, double level) {
    record Own(Place place, int node) implements Probe {
      @Override
      public String name() {
        return "self";
      }

      @Override
      public Sampler open() {
        return into -> into.gauge("heap_mb", 10 * (node + 1));
      }
    }

    // The first node ends early, which must not look like a fall.
    Result result =
        cluster.run(
            node ->
                taking(node == 0 ? 500 : 4000, Load.iterations(3, 1)).probe(new Own(place, node)));

    assertThat(result.gauges()).extracting(Result.Gauge::min).containsExactly(level);
  }

  @Test
  void noNodeBeginsUntilAllUsersHaveStarted() {
    class SlowOnOne implements Scenario {
      @Override
      public void start(User user) throws InterruptedException {
        sim.sleep(ofSeconds(user.id() == 1 ? 5 : 0));
      }

      @Override
      public void run(User user) {
        times.add(sim.now());
      }
    }

    cluster.run(node -> Plan.of(SlowOnOne::new, Load.iterations(6, 1)));

    assertThat(times).hasSize(6).containsOnly(times.getFirst());
  }

  @Test
  void aUserWhoCannotStartCallsOffEveryNode() {
    class BrokenOnOne implements Scenario {
      @Override
      public void start(User user) {
        if (user.id() == 4) {
          throw new IllegalStateException("no licence");
        }
      }

      @Override
      public void run(User user) {
        times.add(sim.now());
      }
    }

    Result result = cluster.run(node -> Plan.of(BrokenOnOne::new, Load.iterations(6, 1)));

    assertThat(times).isEmpty();
    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).startsWith("On node n1: User 4").contains("no licence");
    assertThat(result.notes()).isEmpty();
  }

  @Test
  void badInputOnANodeIsBadInput() {
    Plan plan = Plan.of(() -> user -> user.feed("absent"), Load.iterations(3, 1));

    assertThatThrownBy(() -> cluster.run(node -> plan))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("give --feed absent=FILE");
  }

  @Test
  void aNodeWithAnotherLoadSendsNone() {
    Result result = cluster.run(node -> taking(1, Load.rate(node == 2 ? 6 : 5, ofSeconds(1))));

    assertThat(times).isEmpty();
    assertThat(result.reason()).startsWith("Node n2 built another load from the plan (6/s");
  }

  @Test
  void aLostNodeMakesTheRunInvalidAndItsFiguresAreKept() {
    sim.after(ofMillis(3500), () -> cluster.kill(1));

    Result result =
        cluster.run(node -> taking(1, Load.rate(30, ofSeconds(60))).using(PhaseDirector.repeat(2)));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).isEqualTo("Node n1 was lost after 5 s: it died.");
    assertThat(result.phases()).hasSize(1);
    assertThat(result.generator().nodes())
        .extracting(Result.Node::lost, Result.Node::steps)
        .map(Object::toString)
        .containsExactly("(false, 52L)", "(true, 30L)", "(false, 52L)");
  }

  @Test
  void aRuleThatTheGeneratorBrokeNamesTheNode() {
    sim.after(ofMillis(1320), () -> sim.freeze(ofSeconds(2)));

    // Only the second node has an arrival due while they all stand still.
    Result result =
        cluster.run(node -> taking(1, Load.rate(0.4, ofSeconds(5))).require("max < 100ms"));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains("stood still").endsWith("Node n1 fared worst.");
  }

  @Test
  void steeringChangesAllNodesAtTheSameEdge() {
    sim.after(ofMillis(2500), () -> sim.current().changeLoad(0, 100));

    Result result = cluster.run(node -> taking(1, Load.rate(10, ofSeconds(10))));

    assertThat(result.iterations().ok()).isEqualTo(3 * 10 + 7 * 100);
    assertThat(sim.intervals().subList(2, 4))
        .extracting(Interval::asked)
        .containsExactly(10., 100.);
    assertThat(result.notes())
        .containsExactly("From 3 s on, the load of scenario was changed to 100/s.");
  }

  @Test
  void stopEndsAllNodesAndIsToldOnce() {
    sim.after(
        ofMillis(2500), () -> sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped.")));

    Result result = cluster.run(node -> taking(1, Load.rate(30, ofSeconds(60))));

    assertThat(result.complete()).isFalse();
    assertThat(result.seconds()).isLessThan(2.5);
    assertThat(result.iterations().ok()).isEqualTo(times.size());
    assertThat(sim.intervals())
        .flatMap(Interval::events)
        .map(Event::sentence)
        .containsExactly("Stopped.");
  }

  @Test
  void aRuleThatAbortsReadsAllNodesTogether() {
    Result result =
        cluster.run(
            node ->
                taking(node == 2 ? 900 : 1, Load.rate(30, ofSeconds(60)).users(60))
                    .abortUnless("p90 < 100ms over 2s"));

    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.reason()).startsWith("Stopped after 2 s because");
    assertThat(result.seconds()).isLessThan(3);
  }

  @Test
  void aDirectorSeesTheWholeOfEachPhase() {
    PhaseDirector doubling =
        (plan, done) ->
            done.size() == 3
                ? Optional.empty()
                : Optional.of(
                    plan.load(
                        load ->
                            Load.rate(
                                done.isEmpty() ? 5 : 2.0 * done.getLast().total().count(),
                                ofSeconds(1))));

    Result result = cluster.run(node -> taking(1, Load.rate(1, ofSeconds(1))).using(doubling));

    assertThat(result.phases()).map(phase -> phase.total().count()).containsExactly(5L, 10L, 20L);
  }

  @Test
  void stateTablesAddUp() {
    StateTable<Integer> table =
        StateTable.<Integer>of(step -> "s" + step)
            .when("s2")
            .end("finish", (user, step) -> step)
            .when("*")
            .then("advance", (user, step) -> step + 1)
            .build();

    Result result =
        cluster.run(node -> Plan.of(() -> user -> table.drive(user, 0), Load.iterations(5, 2)));

    assertThat(result.tables()).hasSize(1);
    assertThat(result.tables().getFirst().rows()).map(row -> row.count()).containsExactly(10L, 20L);
  }
}
