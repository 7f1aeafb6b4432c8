package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.util.List;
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

/** Prints bad input as one message. Only a bug in Proofload prints a stack trace. */
record CliErrorHandler(Terminal console, Consumer<String> messageListener)
    implements IParameterExceptionHandler, IExecutionExceptionHandler {
  @Override
  public int handleParseException(ParameterException error, String[] args) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    String help = " See '" + command.qualifiedName() + " --help'.";
    if (error instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().getFirst();
      int at = List.of(args).lastIndexOf(word);
      // An unquoted header's value arrives as a separate argument, and may be a secret.
      boolean ofHeader =
          at > 0 && !word.startsWith("-") && args[at - 1].matches("(?i).*(:|bearer)");
      return badInput(
          unknownArgumentMessage(ofHeader ? Redaction.MASK : Redaction.ofArgument(word), command)
              + help);
    } else if (error.getArgSpec() instanceof OptionSpec option
        && error.getCause() instanceof BadInput cause) {
      return badInput(option.longestName() + ": " + cause.getMessage());
    }
    String message =
        String.valueOf(error.getMessage())
            .replaceFirst("is not (an int|a long)$", "is not a whole number in range")
            .replaceFirst("(?s)option (option .* format) but was .*", "$1")
            .replaceFirst("is not a double$", "is not a number");
    return badInput(message + "." + help);
  }

  @Override
  public int handleExecutionException(Exception error, CommandLine line, ParseResult parsed) {
    if (error instanceof BadInput) {
      return badInput(String.valueOf(error.getMessage()));
    }
    error.printStackTrace(console.err());
    messageListener.accept("Proofload itself failed. Its terminal has the details.");
    return ExitCode.INVALID;
  }

  private static String unknownArgumentMessage(String word, CommandSpec command) {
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

  private int badInput(String message) {
    console.printError(message);
    messageListener.accept(message.lines().map(Text::plain).collect(Collectors.joining("\n")));
    return ExitCode.BAD_INPUT;
  }
}
