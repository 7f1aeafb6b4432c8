package dev.proofload.cli.command.demo;

import dev.proofload.Plan;
import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.LoadOptions;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.options.RuleOptions;
import dev.proofload.cli.process.ExitCode;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The base of the demos. Each starts a server on loopback, and either loads it or only serves. */
abstract class DemoSubcommand extends Subcommand {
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
  RuleOptions ruleOptions = new RuleOptions();

  @ArgGroup(validate = false, heading = "%nOutput:%n", order = 3)
  OutputOptions output = new OutputOptions();

  @Override
  public Integer call() throws InterruptedException {
    reserveForJson(output.json());
    return serveOn(Objects.requireNonNullElse(port, serve ? 8080 : 0));
  }

  /** Starts the server, uses it, and gives the exit status. */
  abstract int serveOn(int port) throws InterruptedException;

  final int run(Plan plan) {
    return runner().run(ruleOptions.applyTo(load.applyTo(plan)), output);
  }

  final int serveUntilInterrupted(String name, String url) throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    interrupts().onFirst(stopped::countDown);
    console().out().println("The demo " + name + " is at " + url + " until Ctrl-C.");
    stopped.await();
    return ExitCode.INTERRUPTED;
  }
}
