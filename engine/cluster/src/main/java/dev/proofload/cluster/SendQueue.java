package dev.proofload.cluster;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Sends in order on a thread of its own, so that one slow receiver does not delay the others. */
final class SendQueue implements AutoCloseable {
  interface SendTask {
    void run() throws IOException;
  }

  private final ExecutorService thread;
  private final Consumer<Exception> onFailure;

  SendQueue(String name, Consumer<Exception> onFailure) {
    this.onFailure = onFailure;
    thread =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name(name).daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Does nothing once it is closed. */
  void add(SendTask task) {
    thread.execute(
        () -> {
          try {
            task.run();
          } catch (IOException | RuntimeException e) {
            onFailure.accept(e);
          }
        });
  }

  /** Messages that are already queued are still sent. */
  @Override
  public void close() {
    thread.shutdown();
  }
}
