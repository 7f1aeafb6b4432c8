package dev.proofload.engine.runtime;

import dev.proofload.Threads;
import dev.proofload.spi.Loop;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ServiceLoader;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The machine that this JVM runs on. */
public final class RealMachine implements Machine {
  private final Loop.Provider loops =
      ServiceLoader.load(Loop.Provider.class, Loop.class.getClassLoader())
          .findFirst()
          .orElse(() -> new Loop() {});

  // Users' threads get the caller's class loader, whichever thread starts them.
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  @Override
  public long now() {
    return System.nanoTime();
  }

  @Override
  public void parkUntil(long deadline) {
    LockSupport.parkNanos(deadline - System.nanoTime());
  }

  @Override
  public Thread newThread(Threads kind, Runnable task) {
    Thread thread =
        (kind == Threads.PLATFORM ? Thread.ofPlatform().daemon() : Thread.ofVirtual())
            .unstarted(task);
    thread.setContextClassLoader(loader);
    return thread;
  }

  @Override
  public Loop openLoop() {
    // A loop that logs needs the time zone file, which it cannot open once descriptors have run
    // out.
    var unused = ZoneId.systemDefault();
    return loops.open();
  }

  @Override
  public int processors() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }
}
