package dev.proofload.cli;

import dev.proofload.text.Text;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Keeps a {@code System.exit} in the user's code from choosing the exit status. Java cannot refuse
 * the call, but it waits for shutdown hooks, so this one holds the process while the run ends.
 */
final class ExitGuard extends Thread {
  /** A second call blocks unseen, so a tear-down that makes one would never end. */
  private static final Duration TIME_TO_FINISH = Duration.ofMinutes(5);

  private static final Duration TIME_FOR_SHUTDOWN_HOOKS = Duration.ofSeconds(10);

  private final Interrupts interrupts;
  private volatile Duration patience = Duration.ZERO;
  private volatile String sentence = "";
  private volatile boolean exiting;

  ExitGuard(Interrupts interrupts) {
    super("proofload-exit-guard");
    this.interrupts = interrupts;
  }

  /** Ends the process. Neither a user who spins nor a library's shutdown hook may keep it alive. */
  void exit(int status) {
    exiting = true;
    if (!sentence.isEmpty()) {
      Runtime.getRuntime().halt(status);
    }
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              pause(TIME_FOR_SHUTDOWN_HOOKS);
              Runtime.getRuntime().halt(status);
            });
    System.exit(status);
  }

  /** Java starts hooks on the thread that called exit, so only here is that thread's line known. */
  @Override
  public synchronized void start() {
    if (!exiting) {
      sentence = "System.exit was called" + caller() + ".";
      patience = interrupts.exitCalled(sentence) ? TIME_TO_FINISH : Duration.ZERO;
    }
    super.start();
  }

  @Override
  public void run() {
    if (!sentence.isEmpty()) {
      pause(patience);
      System.err.println("proofload: " + sentence + " The command could not finish.");
      Runtime.getRuntime().halt(Exit.INVALID);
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
