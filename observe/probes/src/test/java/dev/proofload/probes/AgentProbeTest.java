package dev.proofload.probes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.MethodName;
import dev.proofload.spi.ProbeReading;
import dev.proofload.testkit.Programs;
import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.recorder.TimedMethodName;
import dev.proofload.timing.wire.AgentServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AgentProbeTest {
  private final int port = Programs.freePort();
  private final Probe probe = Probes.of("agent://localhost:" + port);
  private CallRecorder recorder;
  private AgentServer agentServer;

  @AfterEach
  void stop() {
    if (agentServer != null) {
      agentServer.close();
    }
  }

  @Test
  void countsExactlyTheLoadsCallsAndNotThoseOfStartAndStop() {
    startTarget("");
    class Shopper implements Scenario {
      @Override
      public void start(User user) {
        call("login");
      }

      @Override
      public void run(User user) {
        call("pay");
      }

      @Override
      public void stop(User user) {
        call("logout");
      }
    }
    call("pay");

    Result result =
        Plan.of(Shopper::new, Load.users(4, Duration.ofMinutes(1)).iterations(250))
            .probe(probe)
            .run();

    assertThat(result.methods()).extracting(m -> m.method() + m.count()).containsExactly("pay1000");
    Result.Method pay = result.methods().getFirst();
    assertThat(pay.latencyMs().p50()).isBetween(pay.latencyMs().min(), pay.latencyMs().max());
  }

  @Test
  void aWarmUpThatEndsWithinASecondIsLeftOut() {
    startTarget("");
    Scenario shopper =
        user -> {
          call("pay");
          user.think(Duration.ofMillis(5));
        };
    Load load = Load.users(1, Duration.ofMinutes(1)).iterations(20).warmup(Duration.ofMillis(1500));

    Result result = Plan.of(() -> shopper, load).probe(probe).run();

    // One iteration may begin just before the edge and make its call just after.
    assertThat(result.methods().getFirst().count()).isBetween(19L, 21L);
  }

  @Test
  void aRestartIsToldAndNoCallIsCountedTwice() throws Exception {
    startTarget("");
    Probe.Sampler sampler = begun();
    List<ProbeReading> readings = new ArrayList<>();
    call("pay");
    call("pay");
    readings.add(sample(sampler, false));
    agentServer.close();
    readings.add(sample(sampler, false));
    readings.add(sample(sampler, false));
    startTarget("");
    readings.add(sample(sampler, false));
    call("pay");
    readings.add(sample(sampler, true));
    sampler.close();

    assertThat(readings.stream().mapToLong(AgentProbeTest::paid).sum()).isEqualTo(3);
    assertThat(readings.stream().flatMap(reading -> reading.events().stream()))
        .singleElement()
        .satisfies(event -> assertThat(event.kind()).isEqualTo(Event.Kind.RESTART))
        .satisfies(event -> assertThat(event.sentence()).contains("counts are too low"));
  }

  @Test
  void aLongRunWritesSeldomAndLosesNothing() throws Exception {
    startTarget("");
    Probe.Sampler sampler = begun();
    List<Long> written = new ArrayList<>();
    for (int second = 1; second <= 500; second++) {
      call("pay");
      written.add(paid(sample(sampler, second == 500)));
    }
    sampler.close();

    assertThat(written.stream().mapToLong(Long::longValue).sum()).isEqualTo(500);
    assertThat(written).filteredOn(calls -> calls > 0).hasSizeLessThan(120);
  }

  @Test
  void anEmptyTableAndASwitchAreExplained() throws Exception {
    startTarget("");
    call("pay");
    Probe.Sampler sampler = begun();
    recorder.registry().setEnabled(new MethodPattern("*"), false);

    assertThat(sample(sampler, true).events())
        .extracting(Event::sentence)
        .anyMatch(note -> note.contains("was switched during the load"))
        .anyMatch(note -> note.contains("All its methods are switched off"));
    sampler.close();
  }

  @Test
  void aMissingAgentOrAWrongTokenRefusesTheRunAndShowsNoToken() throws Exception {
    assertThatThrownBy(probe::open).isInstanceOf(BadInput.class).hasMessageContaining("-javaagent");
    startTarget(",token=sesame");
    assertThatThrownBy(Probes.of("agent://barley@localhost:" + port)::open)
        .hasMessageContaining("another token")
        .hasMessageNotContaining("barley");
    Probe right = Probes.of("agent://sesame@localhost:" + port);
    right.open().close();
    assertThat(right.name() + right).doesNotContain("sesame");
  }

  private void startTarget(String more) {
    recorder =
        new CallRecorder(new MethodRegistry(new AtomicIntegerArray(MethodRegistry.MAX_METHODS)));
    AgentOptions options = AgentOptions.parse("port=" + port + more, "");
    agentServer = new AgentServer(recorder, options);
    var unused = agentServer.start();
    while (!agentServer.listensAs(options)) {
      Thread.onSpinWait(); // The port of the one before may not be free yet.
    }
  }

  private void call(String method) {
    recorder.exit(
        recorder.enter(recorder.registry().register(new TimedMethodName("Till", method, ""))),
        false);
  }

  private Probe.Sampler begun() throws Exception {
    Probe.Sampler sampler = probe.open();
    sampler.sample(new ProbeReading(true, false));
    sampler.begin(List.of(new Probe.Edge("", System.nanoTime())));
    return sampler;
  }

  private static ProbeReading sample(Probe.Sampler sampler, boolean last) throws Exception {
    ProbeReading reading = new ProbeReading(false, last);
    sampler.sample(reading);
    return reading;
  }

  private static long paid(ProbeReading reading) {
    return reading.window("").methods().of(new MethodName("Till", "pay")).latency().count();
  }
}
