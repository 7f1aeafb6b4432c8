package dev.proofload.cli;

import dev.proofload.cli.terminal.Console;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What all commands share: the look of their help, the console, and Ctrl-C. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class Subcommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  final Console console() {
    return root().console;
  }

  final Interrupts interrupts() {
    return root().interrupts;
  }

  final Runner runner() {
    return root().runner;
  }

  /** Call it before any of the user's code can print. */
  final void reserveForJson(boolean json) {
    if (json) {
      console().reserveForJson();
    }
  }

  private Proofload root() {
    return (Proofload) spec.root().userObject();
  }
}
