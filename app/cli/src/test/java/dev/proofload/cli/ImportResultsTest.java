package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/guides/importing.md. */
class ImportResultsTest {
  @TempDir Path folder;

  private Path example(String startsWith) throws IOException {
    String page = Files.readString(Path.of("../../docs/guides/importing.md"));
    int start = page.indexOf("```\n" + startsWith) + 4;
    return Files.writeString(
        folder.resolve("log"), page.substring(start, page.indexOf("```", start)));
  }

  @Test
  void aJtlFileBecomesARunThatIsJudgedAndCanBeOpenedAgain() throws IOException {
    Path run = folder.resolve("run");
    CommandOutcome imported =
        CommandOutcome.of(
            "import jtl --json --label release=4.1 --require",
            "p99 < 200ms",
            example("timeStamp"),
            "--out",
            run);

    assertThat(imported.status()).isEqualTo(1);
    assertThat(imported.result().total().count()).isEqualTo(2);
    assertThat(imported.result().step("checkout").group()).isTrue();
    assertThat(CommandOutcome.of("report --json", run).out()).isEqualTo(imported.out());
    assertThat(run.resolve("report.html"))
        .content()
        .contains("4.1")
        .doesNotContain("The generator");
  }

  @Test
  void anXsTestLogBecomesASweep() throws IOException {
    CommandOutcome imported =
        CommandOutcome.of("import xstest --json --out", folder.resolve("run"), example("0,"));

    assertThat(imported.status()).isZero();
    assertThat(imported.out()).contains("knee_users");
  }

  @Test
  void timingsTakeAUnit() throws IOException {
    CommandOutcome imported =
        CommandOutcome.of(
            "import timings --unit ms --json --out", folder.resolve("run"), example("dateTime"));

    assertThat(imported.result().methods().getFirst().latencyMs().max()).isEqualTo(0.25);
  }

  @Test
  void aForeignFileLeavesNoFolder() throws IOException {
    CommandOutcome refused =
        CommandOutcome.of("import jtl --out", folder.resolve("run"), example("dateTime"));

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("log:1: ");
    assertThat(folder.resolve("run")).doesNotExist();
  }
}
