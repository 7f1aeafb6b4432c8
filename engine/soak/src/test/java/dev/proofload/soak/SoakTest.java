package dev.proofload.soak;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.Finding;
import dev.proofload.analysis.soak.Finding.Kind;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.engine.Simulation;
import dev.proofload.metrics.Event;
import dev.proofload.spi.RunKind;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Soaks on the real engine and virtual time. */
class SoakTest {
  private Simulation sim = new Simulation();
  private double heap = 100;
  private int descriptors = 20;
  private int calls;

  private SoakModule module(String name, Scenario work) {
    Scenario paced =
        user -> {
          sim.sleep(ofMillis(50));
          work.run(user);
        };
    return SoakModule.of(name, new SoakModule.Code(() -> paced, false, plan -> plan));
  }

  private SoakModule idle(String name) {
    return module(name, user -> {});
  }

  private static Soak brief(SoakModule... modules) {
    return Soak.of(modules)
        .duration(ofSeconds(40))
        .moduleTime(ofSeconds(1))
        .hangAfter(ofSeconds(2));
  }

  private Probe target() {
    return Probe.of(
        "app",
        into -> {
          into.gauge("heap_after_gc_mb", heap);
          into.limit("heap_after_gc_mb", 1000);
          into.gauge("descriptors", descriptors);
        });
  }

  private SoakAnswer run(Soak soak) {
    return run(soak.plan().seed(7).probe(target()));
  }

  private SoakAnswer run(Plan plan) {
    Result result = sim.run(plan);
    Analysis analysis = Analysis.of(RunKind.of(plan));
    sim.history().forEach(analysis);
    return (SoakAnswer) analysis.answer(result);
  }

  private List<Fact.Began> starts() {
    return sim.intervals().stream()
        .flatMap(interval -> interval.events().stream())
        .flatMap(event -> Fact.in(event).stream())
        .filter(Fact.Began.class::isInstance)
        .map(Fact.Began.class::cast)
        .toList();
  }

  /** Never returns, whatever interrupts it. */
  private static void stick() {
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  private void stickAt(int call) {
    if (++calls == call) {
      stick();
    }
  }

  @Test
  void eachPlantedFaultIsFoundAndNamedInFortySeconds() {
    int[] payments = {0};
    SoakAnswer answer =
        run(
            brief(
                idle("fine"),
                module("warns", Soak::warn),
                module("heap", user -> heap += 0.2),
                module("files", user -> descriptors++),
                module("stuck", user -> user.step("inner", () -> stickAt(200))),
                module(
                    "flaky",
                    user -> {
                      if (++payments[0] % 50 == 0) {
                        throw new Failure("declined", "no");
                      }
                    })));

    assertThat(answer.findings())
        .extracting(Finding::kind, Finding::module)
        .containsExactly(
            tuple(Kind.HANG, "stuck"),
            tuple(Kind.LEAK, "files"),
            tuple(Kind.LEAK, "heap"),
            tuple(Kind.ERRORS, "flaky"));
    assertThat(answer.result().verdict()).isEqualTo(Verdict.FAIL);
    assertThat(answer.result().reason()).startsWith("In 40s, 'stuck' hung at ");
    assertThat(answer.hangs().getFirst().stacks()).contains("SoakTest.stick");
    assertThat(answer.hangs().getFirst().beside()).isNotEmpty();
    assertThat(answer.modules().get(1).warnings()).isEqualTo(answer.modules().get(1).passed());
    // The slot of the module that hung went on.
    assertThat(answer.modules().stream().mapToDouble(m -> m.seconds()).sum())
        .isCloseTo(4 * 40, withinPercentage(1));
  }

  @Test
  void theSeedReplaysTheDrawWhateverTheModulesDo() {
    Scenario dice = user -> user.random().nextInt();
    run(brief(idle("a").weight(3), idle("b"), idle("c").minTime(ofSeconds(2))));
    List<Fact.Began> first = starts();
    sim = new Simulation();
    SoakAnswer again =
        run(brief(module("a", dice).weight(3), module("b", dice), idle("c").minTime(ofSeconds(2))));

    assertThat(starts()).isEqualTo(first);
    again.result().assertPassed();
    assertThat(again.modules().get(0).runs()).isGreaterThan(2 * again.modules().get(1).runs());
    assertThat(again.modules().get(2).seconds())
        .isCloseTo(2.0 * again.modules().get(2).runs(), withinPercentage(10));
  }

  @Test
  void eachRunHasItsOwnInstanceAndResourcesAndThinksOutsideLatency() {
    List<String> log = new ArrayList<>();
    class Life implements Scenario {
      @Override
      public void start(User user) {
        user.resource("r", () -> (AutoCloseable) () -> log.add("close"));
        log.add("start");
      }

      @Override
      public void run(User user) {
        log.add("run " + user.iteration());
        user.think(ofMillis(500));
      }

      @Override
      public void stop(User user) {
        log.add("stop");
      }
    }
    SoakModule life = SoakModule.of("life", new SoakModule.Code(Life::new, false, plan -> plan));
    SoakAnswer answer = run(brief(life).concurrent(1).duration(ofSeconds(2)));

    assertThat(String.join(" ", log) + " ").isEqualTo("start run 0 run 1 stop close ".repeat(2));
    assertThat(answer.result().step("life").latencyMs().max()).isZero();
    assertThat(answer.result().reason()).contains("a leak was not ruled out", "20 samples");
  }

  @Test
  void aModuleThatCannotRunIsListedWithTheReason() {
    SoakModule[] out = {
      idle("db").when("Postgres & !(oracle | db2)"),
      idle("data").needs(List.of(Path.of("no-such.csv"))),
      SoakModule.command("tool", "./no-such-tool")
    };
    assertThatThrownBy(() -> run(brief(out))).hasMessageContaining("No module can run here");

    sim = new Simulation();
    assertThat(run(brief(out).has(List.of("POSTGRES")).duration(ofSeconds(2))).modules())
        .extracting(m -> m.skipped())
        .containsExactly(
            null,
            "it needs files that are missing: no-such.csv",
            "there is no executable program ./no-such-tool");
  }

  @Test
  void memoryOverItsLimitIsFoundOnceAndPutDownToTheLeak() {
    SoakAnswer answer =
        run(brief(idle("a"), idle("b"), module("c", user -> heap += 0.2)).memoryLimit("200MB"));

    assertThat(answer.findings())
        .extracting(Finding::kind, Finding::module)
        .containsExactly(tuple(Kind.LEAK, "c"), tuple(Kind.MEMORY, "c"));
    assertThat(answer.findings().getLast().sentence()).doesNotContain("times");
  }

  @Test
  void aFrozenSoakHoldsEverythingBeyondItsEndUntilItIsStopped() {
    int[] passes = {0, 0};
    sim.after(ofSeconds(10), () -> passes[1] = passes[0]);
    sim.after(ofSeconds(60), () -> sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stop.")));
    SoakAnswer answer =
        run(brief(module("a", user -> passes[0]++), module("b", user -> stickAt(5))).freeze(true));

    assertThat(passes[0]).isPositive().isEqualTo(passes[1]);
    assertThat(sim.intervals()).hasSizeBetween(60, 66);
    assertThat(answer.findings()).extracting(Finding::kind).containsExactly(Kind.HANG);
    assertThat(answer.result().notes().getFirst()).contains("Frozen at", "jcmd");
  }

  @Test
  void aPauseOfTheGeneratorIsNoHang() {
    sim.after(ofMillis(5025), () -> sim.freeze(ofSeconds(10)));
    Scenario twoHalves = user -> sim.sleep(ofMillis(50));

    assertThat(run(brief(module("a", twoHalves))).findings()).isEmpty();
  }

  @Test
  void qualifyingRunsAModuleShortThenLongThenBesideItself() {
    SoakAnswer answer =
        run(
            brief(idle("a"), idle("b"))
                .duration(ofSeconds(90))
                .moduleTime(ofSeconds(15))
                .qualify("b"));

    assertThat(answer.result().phases())
        .extracting(Result::users, phase -> phase.iterations().ok())
        .containsExactly(tuple(1, 20L), tuple(1, 1L), tuple(2, 4L));
    assertThat(answer.result().reason()).contains("'b' passed in short runs");
  }

  @Test
  void aMeanTimeToFailureThatTheRunIsTooShortToShowIsInconclusive() {
    assertThat(run(brief(idle("a")).mttf(ofSeconds(13))).result().reason())
        .endsWith("is at least 13s with 95% confidence.");
    sim = new Simulation();
    Result tooShort = run(brief(idle("a")).mttf(ofHours(1))).result();

    assertThat(tooShort.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(tooShort.reason()).contains("run for 2h 59m");
  }

  @Test
  void anOrdinaryPlanIsWatchedForDriftRestartsAndStuckSteps() {
    Scenario slowing =
        user -> {
          user.step("query", () -> sim.sleep(ofMillis(10).plus(sim.elapsed().dividedBy(1000))));
          user.step("lock", () -> sim.sleep(++calls == 100 ? ofHours(1) : ofMillis(5)));
          user.think(ofSeconds(user.id() == 0 ? 20 : 0));
        };
    Probe restarts =
        Probe.of(
            "db",
            into -> {
              if (sim.elapsed().toSeconds() == 30) {
                into.restart("The database was restarted.");
              }
            });
    Plan plan = Plan.of("shop", () -> slowing, Load.users(3, ofSeconds(5))).probe(restarts);
    SoakAnswer answer = run(Soak.of().duration(ofMinutes(1)).hangAfter(ofSeconds(5)).applyTo(plan));

    assertThat(answer.findings())
        .extracting(Finding::kind)
        .containsExactly(Kind.RESTART, Kind.HANG, Kind.DRIFT);
    assertThat(answer.findings().get(1).sentence()).doesNotContain("times");
    assertThat(answer.findings().getLast().growth().perHour()).isCloseTo(3600, withinPercentage(5));
  }

  @Test
  void nineHundredMinutesKeepTheMemoryFlat() {
    Scenario slow = user -> sim.sleep(ofSeconds(5));
    Plan plan = Soak.of(module("a", slow), module("b", slow)).plan().probe(target());
    Analysis analysis = Analysis.of(RunKind.of(plan));
    List<Long> used = new ArrayList<>();
    // Time jumps a second at a time, which spares the clock's 200 ticks in each.
    sim.after(
        Duration.ofMillis(100),
        () -> {
          for (int second = 1; second < 54_000; second++) {
            sim.freeze(ofMillis(999));
            sim.parkUntil(sim.now() + 1_000_000);
            sim.history().forEach(analysis);
            sim.history().clear();
            if (second == 6_000 || second == 53_000) {
              System.gc();
              used.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            }
          }
        });
    Result result = sim.run(plan);
    sim.history().forEach(analysis);
    SoakAnswer answer = (SoakAnswer) analysis.answer(result);

    assertThat(answer.result().reason()).startsWith("In 15h, nothing went wrong");
    assertThat(answer.series().time()).hasSizeBetween(512, 1024);
    assertThat(used.get(1) - used.get(0)).isLessThan(1_000_000);
  }
}
