package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class HelpTest {
  private static Stream<CommandLine> commands(CommandLine line) {
    return Stream.concat(
        Stream.of(line), line.getSubcommands().values().stream().flatMap(HelpTest::commands));
  }

  private static CommandLine parser() {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal console =
        new Terminal(nowhere, TerminalCapabilities.PLAIN, nowhere, TerminalCapabilities.PLAIN);
    return new RootCommand(console, new Interrupts(() -> {})).parser();
  }

  @Test
  void eachCommandHasExamplesThatParse() {
    CommandLine parser = parser();
    for (CommandLine command : commands(parser).toList()) {
      String name = command.getCommandSpec().qualifiedName();
      String help = command.getUsageMessage(CommandLine.Help.Ansi.OFF);
      assertThat(help).as(name).contains("Examples:");
      for (String line : command.getCommandSpec().usageMessage().footer()) {
        if (line.startsWith("  proofload ")) {
          String[] words =
              Pattern.compile("'[^']*'|\\S+")
                  .matcher(line.replaceFirst(" [>|].*", "").replace("%%", "%"))
                  .results()
                  .skip(1)
                  .map(word -> word.group().replace("'", ""))
                  .toArray(String[]::new);
          assertThatCode(() -> parser.parseArgs(words)).as(line).doesNotThrowAnyException();
        }
      }
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void bashCompletesCommandsFlagsAndFiles(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("script"), CommandOutcome.of("completion").out());
    String tab =
        """
        source ./script
        tab() {
          COMP_LINE="$*" COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY=()
          _complete_proofload
          echo "${COMPREPLY[*]}"
        }
        tab proofload swe; tab proofload run --warm; tab proofload import ha
        complete -p proofload | grep -o -- '-o default'
        """;
    Process bash = new ProcessBuilder("bash", "-c", tab).directory(folder.toFile()).start();
    assertThat(bash.inputReader().lines())
        .containsExactly("sweep", "--warmup", "har", "-o default");
  }
}
