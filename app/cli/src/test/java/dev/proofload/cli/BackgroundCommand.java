package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command that goes on in this process while a test talks to it. */
final class BackgroundCommand implements AutoCloseable {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Interrupts interrupts = new Interrupts(() -> {});
  private final CompletableFuture<Integer> status;

  BackgroundCommand(String words, Object... rest) {
    RootCommand command =
        new RootCommand(
            new Terminal(out, TerminalCapabilities.PLAIN, err, TerminalCapabilities.PLAIN),
            interrupts);
    status =
        CompletableFuture.supplyAsync(
            () -> command.execute(CommandOutcome.args(words, rest)),
            Thread.ofPlatform().daemon()::start);
  }

  /** The test's own time limit ends a wait that is in vain. */
  static void until(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }

  /** The address that it prints after these words. */
  String address(String words) throws Exception {
    Matcher found = Pattern.compile(words + " (http://\\S+)\\s").matcher("");
    until(() -> found.reset(out.toString(UTF_8) + err.toString(UTF_8)).find() || status.isDone());
    if (!found.hasMatch()) {
      throw new AssertionError(outcome().toString());
    }
    return found.group(1);
  }

  CommandOutcome outcome() throws Exception {
    return new CommandOutcome(status.get(), out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Ctrl-C. */
  @Override
  public void close() throws Exception {
    interrupts.signal();
    status.get();
  }
}
