package dev.proofload.cli.command;

import dev.proofload.cli.RootCommand;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.runner.CliRunner;
import dev.proofload.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base of all commands: the help layout, the terminal and Ctrl-C handling. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
public abstract class Subcommand implements Callable<Integer> {
  @Spec public CommandSpec spec = CommandSpec.create();

  public final Terminal console() {
    return root().console;
  }

  public final Interrupts interrupts() {
    return root().interrupts;
  }

  public final CliRunner runner() {
    return root().runner;
  }

  /** Call it before any of the user's code can print. */
  public final void reserveForJson(boolean json) {
    if (json) {
      console().reserveForJson();
    }
  }

  private RootCommand root() {
    return (RootCommand) spec.root().userObject();
  }
}
