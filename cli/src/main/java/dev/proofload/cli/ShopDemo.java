package dev.proofload.cli;

import dev.proofload.cli.options.JudgingOptions;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.demo.Shop;
import dev.proofload.demo.Shopper;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The shop's demo, which is also what {@code demo} does with no name after it. */
@Command(footer = {"  proofload demo", "  proofload demo shop --serve --port 8080"})
abstract class ShopDemo extends Subcommand {
  @Option(names = "--serve", description = "Only serves, until Ctrl-C, for your own tests.")
  boolean serve;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port on 127.0.0.1; 0 for any (default 8080 with --serve, or else any).")
  @Nullable Integer port;

  @ArgGroup(validate = false, heading = "%nLoad:%n", order = 1)
  LoadOptions load = new LoadOptions();

  @ArgGroup(validate = false, heading = "%nJudging:%n", order = 2)
  JudgingOptions judging = new JudgingOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 3)
  OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws InterruptedException {
    reserveForJson(output.json());
    int at = Objects.requireNonNullElse(port, serve ? 8080 : 0);
    try (Shop shop = Shop.start(at, Duration.ofMinutes(1))) {
      if (!serve) {
        return runner().run(judging.applyTo(load.applyTo(Shopper.plan(shop.url()))), output);
      }
      CountDownLatch stopped = new CountDownLatch(1);
      interrupts().onFirst(stopped::countDown);
      console().out().println("The demo shop is at " + shop.url() + " until Ctrl-C.");
      stopped.await();
      console().out().println("\nIt served " + Numbers.count(shop.requests(), "request") + ".");
      return Exit.INTERRUPTED;
    }
  }
}
