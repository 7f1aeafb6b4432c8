package dev.proofload.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints the script with which bash and zsh complete commands and flags.",
    footer = "  source <(proofload completion)")
final class CompletionCommand extends Subcommand {
  @Override
  public Integer call() {
    console().out().print(AutoComplete.bash("proofload", new Proofload(runner()).parser()));
    return Exit.PASS;
  }
}
