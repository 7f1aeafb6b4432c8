package dev.proofload.cli;

import dev.proofload.cli.launch.Relaunch;
import dev.proofload.cli.terminal.Console;
import java.time.Duration;
import java.util.List;
import org.jline.utils.Signals;

/** The process: its streams, its signals and its end. */
public final class Main {
  private static final Duration TIME_FOR_SHUTDOWN_HOOKS = Duration.ofSeconds(10);

  private Main() {}

  public static void main(String[] args) {
    Relaunch.remember(args);
    Interrupts interrupts = new Interrupts(() -> Runtime.getRuntime().halt(Exit.INTERRUPTED));
    for (String signal : List.of("INT", "TERM", "HUP")) {
      Signals.register(signal, interrupts::signal);
    }
    // Java's own status for a crash is 1, which would read as a broken rule.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, crash) -> {
              crash.printStackTrace();
              exit(Exit.INVALID);
            });
    exit(new Proofload(Console.takeOverSystem(), interrupts).execute(args));
  }

  /** Neither a user who spins nor a library's shutdown hook may keep the process alive. */
  private static void exit(int status) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                Thread.sleep(TIME_FOR_SHUTDOWN_HOOKS);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
              Runtime.getRuntime().halt(status);
            });
    System.exit(status);
  }
}
