package dev.proofload.bench;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** How late this machine wakes a process that does nothing but wait for each millisecond. */
public final class IdleTimer {
  private IdleTimer() {}

  /** The p99 in milliseconds, on the generator's processor. */
  static double measure(int seconds) throws IOException, InterruptedException {
    String java = PinnedProcess.jdkProgram("java");
    String path = System.getProperty("java.class.path");
    var command = List.of(java, "-cp", path, IdleTimer.class.getName(), String.valueOf(seconds));
    try (PinnedProcess process =
        new PinnedProcess("the idle timer", PinnedProcess.ONE_CORE, command)) {
      return Double.parseDouble(process.awaitOutput(seconds).lines().toList().getLast());
    }
  }

  public static void main(String[] args) {
    long[] late = new long[1000 * Integer.parseInt(args[0])];
    long due = System.nanoTime();
    for (int tick = 0; tick < late.length; tick++) {
      due += 1_000_000;
      while ((late[tick] = System.nanoTime() - due) < 0) {
        LockSupport.parkNanos(-late[tick]);
      }
    }
    Arrays.sort(late);
    System.out.println(late[late.length * 99 / 100] / 1e6);
  }
}
