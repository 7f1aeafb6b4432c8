package dev.proofload.cli;

import dev.proofload.Plan;
import dev.proofload.cli.terminal.Console;
import dev.proofload.cli.terminal.Screen;
import dev.proofload.cluster.Child;
import java.io.IOException;
import java.util.List;

/** The process that a node starts for its share of a run. */
public final class ShareMain {
  private ShareMain() {}

  public static void main(String[] args) throws IOException {
    Child.serve(args, ShareMain::plan);
  }

  private static Plan plan(List<String> words) {
    Console console = new Console(System.out, Screen.PLAIN, System.err, Screen.PLAIN);
    String[] args = words.toArray(String[]::new);
    var parsed = new Proofload(console, new Interrupts(() -> {})).parser(args).parseArgs(args);
    return ((PlanCommand) parsed.subcommand().commandSpec().userObject()).plan();
  }
}
