package dev.proofload.cli;

import dev.proofload.cli.launch.Relaunch;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.process.ExitGuard;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.spi.Plugins;
import java.util.List;
import org.jline.utils.Signals;

/** The entry point. It sets up the process's streams and signal handlers, and exits. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Interrupts interrupts = new Interrupts(() -> Runtime.getRuntime().halt(ExitCode.INTERRUPTED));
    ExitGuard guard = new ExitGuard(interrupts);
    // Java exits with 1 on a crash, but that status means that a rule failed.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, crash) -> {
              try {
                crash.printStackTrace();
              } finally {
                guard.exit(ExitCode.INVALID);
              }
            });
    Runtime.getRuntime().addShutdownHook(guard);
    Thread.currentThread().setContextClassLoader(Plugins.classLoader());
    Relaunch.saveArguments(args);
    for (String signal : List.of("INT", "TERM", "HUP")) {
      Signals.register(signal, interrupts::signal);
    }
    guard.exit(new RootCommand(Terminal.replaceSystemStreams(), interrupts).execute(args));
  }
}
