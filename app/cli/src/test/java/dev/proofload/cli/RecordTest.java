package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import dev.proofload.demo.Shop;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordTest {
  @TempDir Path folder;

  @Test
  void anImportedPlanRunsAndIsNeverOverwritten() throws Exception {
    Path commands = Files.writeString(folder.resolve("curl.txt"), "curl https://shop.test/items/1");
    Path plan = folder.resolve("new/plan.yaml");
    try (Shop shop = Shop.start()) {
      assertThat(CommandOutcome.of("import curl", commands, "--out", plan).out())
          .contains("Wrote " + plan);
      assertThat(CommandOutcome.of("try", plan, "--set", "base=" + shop.url()).status()).isZero();
      assertThat(shop.requests()).isOne();
    }

    CommandOutcome again = CommandOutcome.of("import curl", commands, "--out", plan);
    CommandOutcome foreign =
        CommandOutcome.of("import har", commands, "--out", folder.resolve("other.yaml"));

    assertThat(again.status()).isEqualTo(foreign.status()).isEqualTo(2);
    assertThat(again.err()).contains("never overwritten");
    assertThat(foreign.err()).contains("curl.txt:1: This is not a HAR file");
  }

  @Test
  void ctrlCWritesThePlanEvenIfItsNameWasTakenMeanwhile() throws Exception {
    Path plan = folder.resolve("plan.yaml");
    var out = new ByteArrayOutputStream();
    Interrupts interrupts = new Interrupts(() -> {});
    RootCommand root =
        new RootCommand(
            new Terminal(out, TerminalCapabilities.PLAIN, out, TerminalCapabilities.PLAIN),
            interrupts);
    try (Shop shop = Shop.start()) {
      var status =
          CompletableFuture.supplyAsync(
              () ->
                  root.execute(
                      CommandOutcome.args("record --port 0 --reverse", shop.url(), "--out", plan)),
              Thread::startVirtualThread);
      while (!out.toString(UTF_8).contains("Ctrl-C") && !status.isDone()) {
        Thread.sleep(10);
      }
      String proxy = out.toString(UTF_8).replaceFirst("(?s).*?Use (\\S+).*", "$1");
      assertThat(CommandOutcome.of("try", proxy + "/items/2").status()).isZero();
      Files.writeString(plan, "mine");
      interrupts.signal();
      assertThat(status.get()).isZero();
    }

    assertThat(plan).hasContent("mine");
    assertThat(folder.resolve("plan-2.yaml")).content().contains("get: /items/2");
  }
}
