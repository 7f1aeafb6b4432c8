package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabDemoTest {
  @Test
  void theSummaryShowsTheTableBesideTheServersOwnCounts(@TempDir Path folder) {
    CommandOutcome outcome =
        CommandOutcome.of("demo fab --users 2 --iterations 3 --processing 0 --out", folder);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .contains("State table: Wafer", "6 started: 6 ended.", "4 terminate (*Step10, Processed)")
        .contains("6 wafers, 6 terminated, 0 illegal moves");
    assertThat(folder.resolve("report.html")).content().contains("SimpleFlow\\Step10</text>");
  }
}
