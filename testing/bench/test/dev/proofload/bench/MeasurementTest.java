package dev.proofload.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.testkit.Programs;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A tool that did not do the work gives no figure. */
class MeasurementTest {
  private record Script(String text) implements LoadTool {
    @Override
    public String name() {
      return "script";
    }

    @Override
    public boolean prepare() {
      return true;
    }

    @Override
    public List<String> command(Job job) {
      return List.of("sh", "-c", text);
    }

    @Override
    public boolean ranWithoutErrors(PinnedProcess process, String output) {
      return true;
    }
  }

  @BeforeAll
  static void needsTheGeneratorsProcessor() {
    assumeTrue(Programs.find("taskset").isPresent());
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
  }

  @Test
  void aToolThatEndsEarlyFailsWithItsOutput() {
    BenchServer silent = new BenchServer("", () -> 0, () -> 0, () -> {});
    assertThatThrownBy(() -> Measurement.measure(new Script("echo no such flag"), silent, 1, 1, 1))
        .hasMessageContaining("script ended early")
        .hasMessageContaining("no such flag");
  }

  @Test
  void wrkFailsOnRefusedRequests() throws Exception {
    assumeTrue(PeerTools.WRK.prepare(), "wrk is not installed");
    try (BenchServer shop = BenchServer.shop();
        BenchServer small = BenchServer.small("")) {
      assertThat(cleanAgainst(small)).isTrue();
      assertThat(cleanAgainst(shop)).isFalse();
    }
  }

  private static boolean cleanAgainst(BenchServer server) throws Exception {
    var command = PeerTools.WRK.command(new LoadTool.Job(server.url(), 1, 1));
    try (PinnedProcess process = new PinnedProcess("wrk", PinnedProcess.ONE_CORE, command)) {
      return PeerTools.WRK.ranWithoutErrors(process, process.awaitOutput(1));
    }
  }
}
