package dev.proofload.cli.command.demo;

import dev.proofload.demo.Shop;
import dev.proofload.demo.ShopperScenario;
import dev.proofload.text.Numbers;
import java.time.Duration;
import picocli.CommandLine.Command;

/** The shop demo, which {@code demo} also runs when no demo is named. */
@Command(footer = {"  proofload demo", "  proofload demo shop --serve --port 8080"})
abstract class ShopDemo extends DemoSubcommand {
  @Override
  int serveOn(int port) throws InterruptedException {
    try (Shop shop = Shop.start(port, Duration.ofMinutes(1))) {
      if (!serve) {
        return run(ShopperScenario.plan(shop.url()));
      }
      int status = serveUntilInterrupted("shop", shop.url());
      console().out().println("\nIt served " + Numbers.count(shop.requests(), "request") + ".");
      return status;
    }
  }
}
