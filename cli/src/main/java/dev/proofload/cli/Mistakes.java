package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.cli.terminal.Console;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Text;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Bad input gets one message. Only a fault of Proofload's own gets a stack trace. */
record Mistakes(Console console, Consumer<String> copies)
    implements IParameterExceptionHandler, IExecutionExceptionHandler {
  @Override
  public int handleParseException(ParameterException mistake, String[] args) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String help = " See '" + command.qualifiedName() + " --help'.";
    if (mistake instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      return refuse(unknown(unmatched.getUnmatched().getFirst(), command) + help);
    } else if (mistake.getArgSpec() instanceof OptionSpec option
        && mistake.getCause() instanceof BadInput cause) {
      return refuse(option.longestName() + ": " + cause.getMessage());
    }
    String message =
        String.valueOf(mistake.getMessage())
            .replaceFirst("is not (an int|a long)$", "is not a whole number in range")
            .replaceFirst("is not a double$", "is not a number");
    return refuse(message + "." + help);
  }

  @Override
  public int handleExecutionException(Exception trouble, CommandLine line, ParseResult parsed) {
    if (trouble instanceof BadInput) {
      return refuse(String.valueOf(trouble.getMessage()));
    }
    trouble.printStackTrace(console.err());
    copies.accept("Proofload itself failed. Its terminal has the details.");
    return Exit.INVALID;
  }

  private static String unknown(String word, CommandSpec command) {
    if (word.startsWith("-")) {
      String flag = word.replaceFirst("(?s)=.*", "");
      Set<String> flags = flag.startsWith("--") ? command.optionsMap().keySet() : Set.of();
      return "There is no flag %s.%s".formatted(flag, Text.suggestion(flag, flags));
    } else if (command.subcommands().isEmpty()) {
      return "'%s' is one word too many. Put quotes around a value with spaces.".formatted(word);
    }
    return "There is no command '%s'.%s"
        .formatted(
            word,
            word.contains(".") || word.contains("://")
                ? " Put 'run' before it."
                : Text.suggestion(word, command.subcommands().keySet()));
  }

  private int refuse(String message) {
    String lines = message.lines().map(Text::plain).collect(Collectors.joining("\n"));
    console.err().println(console.errScreen().paint(Tone.BAD, "proofload:") + " " + lines);
    copies.accept(lines);
    return Exit.BAD_INPUT;
  }
}
