package dev.proofload.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.testkit.Programs;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A tool that did not do the work gives no figure. */
class ReadingTest {
  private record Script(String text) implements Tool {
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
    public boolean clean(Child child, String output) {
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
    Server silent = new Server("", () -> 0, () -> 0, () -> {});
    assertThatThrownBy(() -> Reading.take(new Script("echo no such flag"), silent, 1, 1, 1))
        .hasMessageContaining("script ended early")
        .hasMessageContaining("no such flag");
  }

  @Test
  void wrkFailsOnRefusedRequests() throws Exception {
    assumeTrue(Peers.WRK.prepare(), "wrk is not installed");
    try (Server shop = Server.shop();
        Server small = Server.small("")) {
      assertThat(cleanAgainst(small)).isTrue();
      assertThat(cleanAgainst(shop)).isFalse();
    }
  }

  private static boolean cleanAgainst(Server server) throws Exception {
    var command = Peers.WRK.command(new Tool.Job(server.url(), 1, 1));
    try (Child child = new Child("wrk", Child.ONE_CORE, command)) {
      return Peers.WRK.clean(child, child.finish(1));
    }
  }
}
