package dev.proofload.demo;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Six modules of a program, four of them with a fault that only a soak shows. */
public final class Warehouse implements AutoCloseable {
  private static final Duration BETWEEN_JOBS = Duration.ofMillis(20);

  private final Path invoice = Files.createTempFile("proofload-demo", ".txt");
  private final Map<Integer, byte[]> cache = new ConcurrentHashMap<>();
  private final Queue<byte[]> exports = new ConcurrentLinkedQueue<>();
  private final Queue<FileChannel> invoices = new ConcurrentLinkedQueue<>();
  private final AtomicInteger printed = new AtomicInteger();
  private final AtomicInteger payments = new AtomicInteger();
  private final AtomicInteger restocks = new AtomicInteger();
  private final Object shelfLock = new Object();
  private final Object ledgerLock = new Object();

  public Warehouse() throws IOException {}

  public Map<String, Scenario> modules() {
    Map<String, Scenario> jobs = new LinkedHashMap<>();
    jobs.put("browse", user -> user.count("pages"));
    jobs.put("search", this::search);
    jobs.put("export", user -> exports.add(new byte[120_000]));
    jobs.put("invoice", user -> print());
    jobs.put("restock", user -> restock());
    jobs.put("pay", user -> pay());
    jobs.replaceAll(
        (name, job) ->
            user -> {
              user.think(BETWEEN_JOBS);
              job.run(user);
            });
    return jobs;
  }

  /** Fills a cache, which levels off and is no leak. */
  private void search(User user) {
    cache.computeIfAbsent(user.random().nextInt(50), key -> new byte[200_000]);
  }

  /** Forgets to close one file in five. */
  private void print() throws IOException {
    FileChannel file = FileChannel.open(invoice);
    if (printed.incrementAndGet() % 5 == 0 && invoices.size() < 800) {
      invoices.add(file);
    } else {
      file.close();
    }
  }

  private void pay() {
    if (payments.incrementAndGet() % 50 == 0) {
      throw new Failure("card declined", "the gateway said no");
    }
  }

  /** Deadlocks once, with an audit thread that takes the same two locks in the other order. */
  private void restock() {
    if (restocks.incrementAndGet() == 300) {
      CountDownLatch both = new CountDownLatch(2);
      Thread.ofPlatform().daemon().name("audit").start(() -> lock(ledgerLock, shelfLock, both));
      lock(shelfLock, ledgerLock, both);
    }
  }

  private void lock(Object first, Object second, CountDownLatch both) {
    synchronized (first) {
      both.countDown();
      while (both.getCount() > 0) {
        Thread.onSpinWait();
      }
      synchronized (second) {
        restocks.incrementAndGet();
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : invoices) {
      file.close();
    }
    Files.delete(invoice);
  }
}
