package dev.proofload.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.timing.recorder.CallStats;
import dev.proofload.timing.recorder.MethodPattern;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The finished jar in one JVM that started with it. */
class AgentTest {
  private static final TargetJvm APP = new TargetJvm();

  @BeforeAll
  static void start() throws Exception {
    APP.startDriver("include=com.acme.app,exclude=*.Work.run,marker=org.marked.Marked$Logged");
  }

  @AfterAll
  static void stop() throws IOException {
    APP.close();
  }

  @BeforeEach
  void forgetEarlierCalls() throws IOException {
    APP.calls();
  }

  @Test
  void aPlantedDelayIsItsOwnMethodsSelfTime() throws IOException {
    APP.send("outer");

    Map<String, CallStats> calls = APP.calls();
    CallStats outer = calls.get("Work.outer");
    CallStats nap = calls.get("Work.nap");
    assertThat(nap.count()).isEqualTo(2);
    assertThat(nap.min()).isGreaterThanOrEqualTo(20_000_000);
    assertThat(outer.self()).isEqualTo(outer.total() - nap.total());
  }

  @Test
  void recursionIsCountedByCallAndTimedOnce() throws IOException {
    assertThat(APP.send("fib")).isEqualTo("55");

    CallStats fib = APP.calls().get("Work.fib");
    assertThat(fib.count()).isEqualTo(177);
    assertThat(fib.total()).isEqualTo((double) fib.max()).isEqualTo(fib.self());
  }

  @Test
  void theApplicationSeesNoDifference() throws Exception {
    assertThat(APP.startupOutput).isEmpty();
    try (TargetJvm plain = new TargetJvm().startDriver(null)) {
      for (String order : "add fail shape open overflow".split(" ", -1)) {
        assertThat(APP.send(order)).as(order).isEqualTo(plain.send(order));
      }
    }
    Map<String, CallStats> calls = APP.calls();
    assertThat(calls).containsKeys("Work.add(long)", "Work.add(double, String)");
    assertThat(calls.get("Work.fail").threw()).isEqualTo(1);

    APP.send("fib");
    CallStats afterOverflow = APP.calls().get("Work.fib");
    assertThat(afterOverflow.total()).isEqualTo((double) afterOverflow.max());
  }

  @Test
  void aMarkerWorksOnAMethodAClassAndAGenericInterface() throws IOException {
    APP.send("marked");
    assertThat(APP.calls())
        .containsOnlyKeys(
            "Marked$Disk.save",
            "Marked$Store.byDefault",
            "Marked$Disk.onMethod",
            "Marked$Whole.inClass",
            "Marked.ownMarker")
        .allSatisfy((name, stats) -> assertThat(stats.count()).isEqualTo(1));
  }

  @Test
  void aLoaderThatCannotSeeTheAgentIsTimedAndCanBeUnloaded() throws IOException {
    assertThat(APP.send("hermit")).isEqualTo("true");
    assertThat(APP.calls()).containsOnlyKeys("Work.add(long)");
  }

  @Test
  void aServiceIsSwitchedWithoutARestart() throws IOException {
    APP.client().setEnabled(new MethodPattern("com.acme.app.Work"), false);
    APP.send("fib");
    assertThat(APP.calls()).isEmpty();

    APP.client().setEnabled(new MethodPattern("com.acme.app.Work"), true);
    APP.send("fib");
    assertThat(APP.calls().get("Work.fib").count()).isEqualTo(177);
  }

  @Test
  void aMillionVirtualThreadsLeaveNothingBehind() throws IOException {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
    APP.send("fib");
    APP.calls();

    assertThat(Long.parseLong(APP.send("million"))).as("bytes").isLessThan(3_000_000);
    assertThat(APP.calls().get("Work.fib").count()).isEqualTo(1_000_000);
  }
}
