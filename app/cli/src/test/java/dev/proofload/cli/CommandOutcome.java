package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Result;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import dev.proofload.store.Json;
import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** What a command printed, and its exit status. */
record CommandOutcome(int status, String out, String err) {
  /** Runs the command line in this process. The words are split at spaces; the rest are not. */
  static CommandOutcome of(String words, Object... rest) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    Terminal console =
        new Terminal(out, TerminalCapabilities.PLAIN, err, TerminalCapabilities.PLAIN);
    int status = new RootCommand(console, new Interrupts(() -> {})).execute(args(words, rest));
    return new CommandOutcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  static String[] args(String words, Object... rest) {
    return Stream.concat(Stream.of(words.split(" ")), Stream.of(rest).map(String::valueOf))
        .toArray(String[]::new);
  }

  /** What {@code --json} printed, which must be all of standard output. */
  Result result() {
    if (out.isEmpty()) {
      throw new AssertionError("No JSON: " + this);
    }
    return Json.MAPPER.readValue(out, Result.class);
  }
}
