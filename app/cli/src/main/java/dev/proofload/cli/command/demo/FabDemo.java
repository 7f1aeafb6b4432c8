package dev.proofload.cli.command.demo;

import dev.proofload.demo.Fab;
import dev.proofload.demo.Wafers;
import dev.proofload.text.Numbers;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "fab",
    description = "A wafer fab that owns each wafer's state, driven by a state table.",
    footer = {
      "  proofload demo fab",
      "  proofload demo fab --users 20 --iterations 1000 --processing 0"
    })
final class FabDemo extends DemoSubcommand {
  @Option(
      names = "--processing",
      paramLabel = "TIME",
      description = "The mean time that a wafer spends in a machine (default 400ms).")
  Duration processing = Duration.ofMillis(400);

  @Override
  int serveOn(int port) throws InterruptedException {
    try (Fab fab = Fab.start(port, Fab.Routing.DEFAULT)) {
      int status =
          serve ? serveUntilInterrupted("fab", fab.url()) : run(Wafers.plan(fab.url(), processing));
      Fab.Counts counts = fab.counts();
      console()
          .out()
          .printf(
              "%nThe fab's own counts: %s, %s terminated, %s.%n"
                  + "Aborted in Step2: %s. Skipped Step4: %s. Sent back from Step9: %s.%n",
              Numbers.count(counts.created(), "wafer"),
              Numbers.count(counts.terminated()),
              Numbers.count(counts.illegal(), "illegal move"),
              share(counts.aborted()),
              share(counts.skipped()),
              share(counts.sentBack()));
      return status;
    }
  }

  private static String share(double share) {
    return Double.isNaN(share) ? "none came" : Numbers.percent(share);
  }
}
