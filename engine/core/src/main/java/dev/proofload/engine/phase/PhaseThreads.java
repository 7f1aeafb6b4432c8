package dev.proofload.engine.phase;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.schedule.PhaseTimes;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The threads that send a phase's load: its users and its dispatchers. Thread-safe. */
public final class PhaseThreads {
  private final Machine machine;
  private final PhaseTimes times;
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private final AtomicInteger active = new AtomicInteger();
  private final AtomicLong lastDone = new AtomicLong(Long.MIN_VALUE);

  PhaseThreads(Machine machine, PhaseTimes times) {
    this.machine = machine;
    this.times = times;
  }

  /** Adds a thread that the load waits for until it calls {@link #done}. */
  public void add(Thread thread) {
    active.incrementAndGet();
    threads.add(thread);
  }

  public void done() {
    lastDone.accumulateAndGet(machine.now(), Math::max);
    active.decrementAndGet();
  }

  /** When the last thread finished its load, or {@code NEVER} while any has not. */
  public long doneAt() {
    return active.get() > 0 ? NEVER : Math.max(times.machineTime(0), lastDone.get());
  }

  /** Makes every waiting thread read the phase's times again. */
  public void wakeAll() {
    threads.forEach(LockSupport::unpark);
  }
}
