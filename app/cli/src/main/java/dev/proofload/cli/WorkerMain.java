package dev.proofload.cli;

import dev.proofload.Plan;
import dev.proofload.cli.command.load.PlanCommand;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import dev.proofload.distributed.ClusterService;
import dev.proofload.spi.Plugins;
import java.io.IOException;
import java.util.List;

/** The process that a node starts for its share of a run. */
public final class WorkerMain {
  private WorkerMain() {}

  public static void main(String[] args) throws IOException {
    Thread.currentThread().setContextClassLoader(Plugins.classLoader());
    ClusterService.load().serveAsWorker(args, WorkerMain::plan);
  }

  private static Plan plan(List<String> arguments) {
    Terminal console =
        new Terminal(
            System.out, TerminalCapabilities.PLAIN, System.err, TerminalCapabilities.PLAIN);
    String[] args = arguments.toArray(String[]::new);
    var parsed = new RootCommand(console, new Interrupts(() -> {})).parser(args).parseArgs(args);
    return ((PlanCommand) parsed.subcommand().commandSpec().userObject()).plan();
  }
}
