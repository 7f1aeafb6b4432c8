package dev.proofload.cli.command;

import dev.proofload.cli.RootCommand;
import dev.proofload.cli.process.ExitCode;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Prints the script with which bash and zsh complete commands and flags.",
    footer = "  source <(proofload completion)")
public final class CompletionCommand extends Subcommand {
  @Override
  public Integer call() {
    console().out().print(AutoComplete.bash("proofload", new RootCommand(runner()).parser()));
    return ExitCode.PASS;
  }
}
