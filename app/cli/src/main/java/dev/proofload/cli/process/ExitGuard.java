package dev.proofload.cli.process;

import dev.proofload.text.Text;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Keeps a {@code System.exit} in the user's code from choosing the exit status. Java cannot refuse
 * the call, but it waits for shutdown hooks, so this one holds the process while the run ends.
 */
public final class ExitGuard extends Thread {
  /** A second System.exit blocks silently, so a tear-down that calls it would never end. */
  private static final Duration FINISH_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration SHUTDOWN_HOOK_TIMEOUT = Duration.ofSeconds(10);

  private final Interrupts interrupts;
  private volatile Duration timeout = Duration.ZERO;
  private volatile String exitMessage = "";
  private volatile boolean exiting;

  public ExitGuard(Interrupts interrupts) {
    super("proofload-exit-guard");
    this.interrupts = interrupts;
  }

  /** Ends the process, even if a user is in a busy loop or a library's shutdown hook hangs. */
  public void exit(int status) {
    exiting = true;
    if (!exitMessage.isEmpty()) {
      Runtime.getRuntime().halt(status);
    }
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              pause(SHUTDOWN_HOOK_TIMEOUT);
              Runtime.getRuntime().halt(status);
            });
    System.exit(status);
  }

  /**
   * Java starts hooks from the thread that called exit, so only here can the caller's line be
   * found.
   */
  @Override
  public synchronized void start() {
    if (!exiting) {
      exitMessage = "System.exit was called" + caller() + ".";
      timeout = interrupts.exitCalled(exitMessage) ? FINISH_TIMEOUT : Duration.ZERO;
    }
    super.start();
  }

  @Override
  public void run() {
    if (!exitMessage.isEmpty()) {
      pause(timeout);
      System.err.println("proofload: " + exitMessage + " The command could not finish.");
      Runtime.getRuntime().halt(ExitCode.INVALID);
    }
  }

  private static String caller() {
    return Stream.of(Thread.currentThread().getStackTrace())
        .dropWhile(frame -> !frame.getClassName().equals(Runtime.class.getName()))
        .filter(frame -> !"java.base".equals(frame.getModuleName()))
        .findFirst()
        .map(
            frame ->
                frame.getFileName() == null || frame.getLineNumber() < 0
                    ? " in " + frame.getClassName() + "." + frame.getMethodName()
                    : " at " + frame.getFileName() + ":" + frame.getLineNumber())
        .map(Text::plain)
        .orElse("");
  }

  private static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
