package dev.proofload.probes;

import static dev.proofload.metrics.GaugeKey.DESCRIPTORS;
import static dev.proofload.metrics.GaugeKey.LIVE_HEAP;
import static dev.proofload.metrics.GaugeKey.MEMORY;
import static dev.proofload.metrics.GaugeKey.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProbeReading;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbesTest {
  private static final String PASSWORD = "s3cr@t/+pw";
  private static final Plan ONCE =
      Plan.of(() -> user -> {}, Load.users(1, Duration.ofMinutes(1)).iterations(1));

  @TempDir Path dir;

  private List<String> jmxFlags(int port) throws IOException {
    Path passwords = Files.writeString(dir.resolve("passwords"), "ann " + PASSWORD + "\n");
    Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
    Path access = Files.writeString(dir.resolve("access"), "ann readonly\n");
    String flag = "-Dcom.sun.management.jmxremote.";
    return List.of(
        flag + "port=" + port,
        flag + "host=127.0.0.1",
        flag + "ssl=false",
        flag + "password.file=" + passwords,
        flag + "access.file=" + access,
        "-Djava.rmi.server.hostname=127.0.0.1");
  }

  private static ProbeReading read(Probe.Sampler sampler) {
    ProbeReading reading = new ProbeReading();
    try {
      sampler.sample(reading);
    } catch (Exception gone) {
      reading.gauge("failed", 1);
    }
    return reading;
  }

  @Test
  void aPlanCanAskForCollectionsUnlessTheProbeOrItsLoginSaysNo() throws Exception {
    int jmx = Programs.freePort();
    List<String> flags = new ArrayList<>(jmxFlags(jmx));
    Path log = dir.resolve("gc.log");
    flags.add("-Xlog:gc:" + log);
    Plan plan = ONCE.using(new Probe.Collect(Duration.ofHours(1)));
    try (WatchedJvm subject = new WatchedJvm(Programs.freePort(), flags)) {
      String local = "jmx:" + subject.process.pid();

      Probe.Sampler readOnly = Probes.of("jmx://ann:" + PASSWORD + "@127.0.0.1:" + jmx).open(plan);
      assertThat(read(readOnly).events()).singleElement().asString().contains("readwrite");
      readOnly.close();

      long before = forcedCollections(log);
      plan.probe(Probes.of(local + "#gc=0")).run();
      assertThat(forcedCollections(log)).isEqualTo(before);

      plan.probe(Probes.of(local)).run();
      assertThat(forcedCollections(log)).isEqualTo(before + 1);
    }
  }

  @Test
  void aJvmThatIgnoresSystemGcIsCollectedAllTheSame() throws Exception {
    Path log = dir.resolve("gc.log");
    List<String> flags = List.of("-XX:+DisableExplicitGC", "-Xlog:gc:" + log);
    try (WatchedJvm subject = new WatchedJvm(Programs.freePort(), flags)) {
      Probe.Sampler sampler = Probes.of("jmx:" + subject.process.pid() + "#gc=1ms").open();
      long before = fullCollections(log);
      subject.grow();
      ProbeReading reading = read(sampler);
      sampler.close();

      assertThat(before).isPositive();
      assertThat(fullCollections(log)).isEqualTo(before + 1);
      assertThat(reading.events())
          .singleElement()
          .matches(e -> e.facts().containsKey(Event.COLLECTED));
      assertThat(reading.gauges().get(LIVE_HEAP)).isBetween(40.0, 60.0);
    }
  }

  @Test
  void aCollectionThatNeverRanIsNotCounted() throws Exception {
    List<String> flags =
        List.of(
            "-XX:-UseSerialGC",
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+UseEpsilonGC",
            "-Xlog:disable");
    try (WatchedJvm subject = new WatchedJvm(Programs.freePort(), flags)) {
      Probe.Sampler sampler = Probes.of("jmx:" + subject.process.pid() + "#gc=1ms").open();
      List<Event> events = new ArrayList<>();
      for (int i = 0; i < 5; i++) {
        events.addAll(read(sampler).events());
      }
      sampler.close();

      assertThat(events).singleElement().asString().contains("does not collect garbage");
    }
  }

  private static long fullCollections(Path log) throws IOException {
    return Files.readAllLines(log).stream()
        .filter(l -> l.contains("Full (Diagnostic Command)"))
        .count();
  }

  private static long forcedCollections(Path log) throws IOException {
    return Files.readAllLines(log).stream().filter(line -> line.contains("System.gc()")).count();
  }

  @Test
  void eachProbeSeesWhatARealJvmTakesAndItsRestart() throws Exception {
    int web = Programs.freePort();
    int jmx = Programs.freePort();
    List<String> flags = jmxFlags(jmx);
    Map<String, Probe.Sampler> samplers = new LinkedHashMap<>();
    try (WatchedJvm subject = new WatchedJvm(web, flags)) {
      String remote = "jmx://ann:" + PASSWORD + "@127.0.0.1:" + jmx;
      String metrics = "http://127.0.0.1:" + web + "/metrics";
      long pid = subject.process.pid();
      for (String spec : List.of("pid:" + pid, "jmx:" + pid, remote, metrics + "#queue_depth")) {
        samplers.put(spec, Probes.of(spec).open());
      }
      Map<String, ProbeReading> before = new LinkedHashMap<>();
      samplers.forEach((spec, sampler) -> before.put(spec, read(sampler)));
      subject.grow();
      samplers.forEach(
          (spec, sampler) -> {
            Map<String, Double> from = before.get(spec).gauges();
            ProbeReading after = read(sampler);
            Map<String, Double> to = after.gauges();
            String memory = spec.startsWith("pid") ? MEMORY : LIVE_HEAP;
            assertThat(to.get(memory) - from.get(memory)).as(spec).isBetween(25.0, 70.0);
            assertThat(to.get(THREADS) - from.get(THREADS)).as(spec).isBetween(25.0, 40.0);
            assertThat(to.get(DESCRIPTORS) - from.get(DESCRIPTORS)).as(spec).isBetween(45.0, 55.0);
            assertThat(to.get(DESCRIPTORS + ".limit")).as(spec).isGreaterThan(200);
            assertThat(after.events()).isEmpty();
          });
      assertThat(before.get(metrics + "#queue_depth").gauges())
          .containsEntry("queue_depth{name=\"a \\\"b\\\"} c\"}", 7.0);

      Path run = dir.resolve("run");
      assertThat(ONCE.probe(Probes.of(remote)).run(run).gauges())
          .anyMatch(g -> g.probe().equals("jmx://127.0.0.1:" + jmx) && g.name().equals(THREADS));
      for (String file : List.of("run.json", "intervals.jsonl", "summary.json")) {
        assertThat(run.resolve(file)).content().doesNotContain("s3cr");
      }
      assertThatThrownBy(() -> ONCE.probe(Probes.of(remote.replace("s3cr", "wrong"))).run())
          .hasMessageContaining("password")
          .hasMessageNotContaining("wrong");
      assertThatThrownBy(() -> ONCE.probe(Probes.of(metrics + "#queue_dept")).run())
          .hasMessageContaining("Did you mean 'queue_depth'?");
    }

    try (WatchedJvm successor = new WatchedJvm(web, flags)) {
      successor.grow();
      for (var entry : samplers.entrySet()) {
        List<Event> events = new ArrayList<>();
        ProbeReading last = new ProbeReading();
        for (int i = 0; i < 3; i++) {
          last = read(entry.getValue());
          events.addAll(last.events());
        }
        assertThat(events).as(entry.getKey()).map(Event::kind).containsExactly(Event.Kind.RESTART);
        assertThat(last.gauges().get(DESCRIPTORS)).as(entry.getKey()).isGreaterThan(50);
        entry.getValue().close();
      }
    }
  }

  @Test
  void aProcessThatIsNoJvmIsRefusedAndUnharmed() throws IOException {
    Process sleep = new ProcessBuilder(Programs.require("sleep").toString(), "100").start();
    try {
      assertThatThrownBy(() -> ONCE.probe(Probes.of("jmx:" + sleep.pid())).run())
          .hasMessageContaining("not a JVM");
      assertThat(sleep.isAlive()).isTrue();
    } finally {
      sleep.destroyForcibly().onExit().join();
    }
    assertThatThrownBy(() -> ONCE.probe(Probes.of("pid:" + sleep.pid())).run())
        .hasMessageContaining("has no process " + sleep.pid());
  }

  @Test
  void aPortOnWhichNothingListensIsBadInput() {
    for (String scheme : List.of("jmx", "http")) {
      String spec = scheme + "://ann:hunter2@127.0.0.1:" + Programs.freePort();
      assertThatThrownBy(() -> ONCE.probe(Probes.of(spec)).run())
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("Connection refused")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void theHostHasMemoryInUse() {
    assertThat(ONCE.probe(Probes.of("host")).run().gauges())
        .anyMatch(g -> g.name().equals(MEMORY) && g.last() > 10 && g.last() < g.limit());
  }

  @ParameterizedTest
  @CsvSource({
    "pid:, needs one process id",
    "pid:12 13, needs one process id",
    "jmx://ann:hunter2@localhost, needs a port",
    "jmx://localhost:1#often, one option",
    "http://ann:hunter2@local host/?key=hunter2, is not an address",
    "ann:hunter2@localhost:9090, is not a probe",
  })
  void aMisspeltProbeIsRefusedWithoutItsSecret(String spec, String message) {
    assertThatThrownBy(() -> Probes.of(spec))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void metricsAreReadAsLibrariesWriteThem() {
    ScrapedMetrics page =
        new ScrapedMetrics(
            """
            # TYPE jobs counter
            jobs 1.5E3 1700000000000
            jvm_memory_max_bytes{area="heap",id="Eden",} -1.0
            jvm_memory_max_bytes{area="heap",id="Old",} 2e6\r
            broken NaN
            <html>
            """);

    assertThat(page.names()).containsOnly("jobs", "jvm_memory_max_bytes");
    assertThat(page.isCounter("jobs")).isTrue();
    assertThat(page.sum("broken", "jobs")).isEqualTo(1500);
    assertThat(page.sum("jvm_memory_max_bytes")).isEqualTo(2e6);
  }
}
