package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Reading;
import dev.proofload.Result;
import dev.proofload.Secrets;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProbeReading;
import dev.proofload.store.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ProbeTest {
  private final Simulation sim = new Simulation();
  private final AtomicInteger sent = new AtomicInteger();

  private Plan plan(Load load) {
    return Plan.of(
        () ->
            user -> {
              sim.elapsed();
              sim.sleep(ofMillis(100));
              sent.incrementAndGet();
            },
        load);
  }

  private Plan tenSeconds() {
    return plan(Load.users(1, ofSeconds(10)));
  }

  private static Probe opening(Callable<Probe.Sampler> open) {
    return new Probe() {
      @Override
      public String name() {
        return "db";
      }

      @Override
      public Sampler open() throws Exception {
        return open.call();
      }

      @Override
      public Secrets secrets() {
        return sink -> sink.accept("password", "hunter2");
      }
    };
  }

  @Test
  void gaugesAreInEveryIntervalAndInTheResult() {
    Probe probe =
        Probe.of(
            "db",
            into -> {
              into.gauge("rows", sent.get() / 10 * 10 + 100);
              into.limit("rows", 500);
            });
    Result result = sim.run(tenSeconds().probe(probe));

    assertThat(sim.intervals()).allMatch(interval -> interval.gauges().containsKey("db rows"));
    assertThat(result.gauges())
        .singleElement()
        .extracting(
            Result.Gauge::name, Result.Gauge::first, Result.Gauge::last, Result.Gauge::limit)
        .containsExactly("rows", 100.0, 200.0, 500.0);
  }

  @Test
  void itIsOpenedOnceAndNotSampledDuringSetUpOrTearDown() {
    List<String> calls = new ArrayList<>();
    Probe probe =
        opening(
            () -> {
              calls.add("open");
              return new Probe.Sampler() {
                @Override
                public void sample(Reading into) {
                  calls.add("sample");
                }

                @Override
                public void close() {
                  calls.add("close");
                }
              };
            });
    sim.run(
        plan(Load.users(1, ofMillis(1500)))
            .probe(probe)
            .using(PhaseDirector.repeat(2))
            .setup(
                user -> {
                  sim.sleep(ofSeconds(5));
                  calls.add("set-up");
                  return Map.of();
                })
            .teardown(
                user -> {
                  calls.add("tear-down");
                  sim.sleep(ofSeconds(5));
                }));

    assertThat(String.join(" ", calls))
        .isEqualTo("open set-up " + "sample ".repeat(6) + "close tear-down");
  }

  @Test
  void whatItCountsJoinsTheWindowInWhichItHappened() {
    int[] seen = {0};
    Probe probe =
        Probe.of(
            "db",
            into -> {
              ProbeReading.of(into).window().count("served", sent.get() - seen[0]);
              seen[0] = sent.get();
            });
    Load load = Load.rate(5, ofSeconds(10)).warmup(ofSeconds(3));

    assertThat(sim.run(plan(load).probe(probe)).counters()).containsEntry("served", 50L);
  }

  @Test
  void aTargetThatIsNotThereIsRefusedBeforeAnyLoadAndKeepsItsSecret() {
    Probe probe =
        opening(
            () -> {
              throw new IOException("login hunter2 refused");
            });

    assertThatThrownBy(() -> sim.run(tenSeconds().probe(probe)))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("Cannot watch db: login *** refused.");
    assertThat(sent).hasValue(0);
  }

  @Test
  void aTargetThatNeverAnswersIsRefused() {
    Probe probe =
        opening(
            () -> {
              sim.sleep(ofHours(1));
              return into -> {};
            });

    assertThatThrownBy(() -> sim.run(tenSeconds().probe(probe))).hasMessageContaining("no answer");
  }

  @Test
  void aProbeThatHangsDelaysNeitherTheOthersNorTheEnd() {
    Probe stuck = Probe.of("stuck", into -> sim.sleep(sent.get() > 0 ? ofHours(1) : ofMillis(1)));
    Result result =
        sim.run(tenSeconds().probe(stuck).probe(Probe.of("fine", into -> into.gauge("x", 1))));

    assertThat(sim.elapsed()).isLessThan(ofMillis(10_050));
    assertThat(sim.intervals()).allMatch(interval -> interval.gauges().containsKey("fine x"));
    assertThat(result.passed()).isTrue();
    assertThat(result.notes()).singleElement().asString().contains("stuck took over 5 s");
  }

  @Test
  void failuresAndRestartsAreNotedWithoutSecretsAndEndNothing() {
    Probe probe =
        opening(
            () ->
                into -> {
                  into.restart("It came back as hunter2.");
                  throw new IOException("hunter2 expired");
                });
    Result result = sim.run(tenSeconds().probe(probe).using(PhaseDirector.repeat(2)));

    assertThat(result.phases()).hasSize(2);
    assertThat(result.notes()).hasSize(2).contains("It came back as ***.");
    assertThat(Json.pretty(sim.history())).doesNotContain("hunter2");
  }

  @Test
  void gaugesAreCapped() {
    AtomicInteger names = new AtomicInteger();
    Probe probe =
        Probe.of(
            "db",
            into -> {
              for (int i = 0; i < 100; i++) {
                into.gauge("g" + names.incrementAndGet(), 1);
              }
            });
    Result result = sim.run(tenSeconds().probe(probe));

    assertThat(result.gauges()).hasSize(ProbeRunner.MAX_GAUGES);
    assertThat(result.notes()).singleElement().asString().contains("over 250 gauges");
  }
}
