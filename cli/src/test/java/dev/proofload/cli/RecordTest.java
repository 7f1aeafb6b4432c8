package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.cli.terminal.Console;
import dev.proofload.cli.terminal.Screen;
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
      assertThat(Outcome.of("import curl", commands, "--out", plan).out())
          .contains("Wrote " + plan);
      assertThat(Outcome.of("try", plan, "--set", "base=" + shop.url()).status()).isZero();
      assertThat(shop.requests()).isOne();
    }

    Outcome again = Outcome.of("import curl", commands, "--out", plan);
    Outcome foreign = Outcome.of("import har", commands, "--out", folder.resolve("other.yaml"));

    assertThat(again.status()).isEqualTo(foreign.status()).isEqualTo(2);
    assertThat(again.err()).contains("never overwritten");
    assertThat(foreign.err()).contains("curl.txt:1: This is not a HAR file");
  }

  @Test
  void ctrlCWritesThePlanEvenIfItsNameWasTakenMeanwhile() throws Exception {
    Path plan = folder.resolve("plan.yaml");
    var out = new ByteArrayOutputStream();
    Interrupts interrupts = new Interrupts(() -> {});
    Proofload proofload =
        new Proofload(new Console(out, Screen.PLAIN, out, Screen.PLAIN), interrupts);
    try (Shop shop = Shop.start()) {
      var status =
          CompletableFuture.supplyAsync(
              () ->
                  proofload.execute(
                      Outcome.args("record --port 0 --reverse", shop.url(), "--out", plan)),
              Thread::startVirtualThread);
      while (!out.toString(UTF_8).contains("Ctrl-C") && !status.isDone()) {
        Thread.sleep(10);
      }
      String proxy = out.toString(UTF_8).replaceFirst("(?s).*?Use (\\S+).*", "$1");
      assertThat(Outcome.of("try", proxy + "/items/2").status()).isZero();
      Files.writeString(plan, "mine");
      interrupts.signal();
      assertThat(status.get()).isZero();
    }

    assertThat(plan).hasContent("mine");
    assertThat(folder.resolve("plan-2.yaml")).content().contains("get: /items/2");
  }
}
