package dev.proofload.accuracy;

import java.io.IOException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A process that keeps the machine busy, as other jobs on a shared CI server do. Steady contention
 * would slow both sides of a comparison alike, so it changes every few seconds.
 */
final class BusyNeighbour {
  private static final int MAX_THREADS_PER_CORE = 4;

  private static volatile int busyThreads;

  private BusyNeighbour() {}

  public static void main(String[] args) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    int maxThreads = MAX_THREADS_PER_CORE * cores;
    for (int i = 0; i < maxThreads; i++) {
      int rank = i;
      Thread.ofPlatform().daemon().start(() -> spin(rank));
    }
    var random = new SplittableRandom(Long.parseLong(args[0]));
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (true) {
                busyThreads = random.nextInt(cores / 2, maxThreads + 1);
                StudyServer.sleep(Duration.ofSeconds(random.nextInt(2, 13)));
              }
            });
    System.in.readAllBytes();
  }

  private static void spin(int rank) {
    while (true) {
      if (rank >= busyThreads) {
        LockSupport.parkNanos(100_000_000);
      }
    }
  }
}
