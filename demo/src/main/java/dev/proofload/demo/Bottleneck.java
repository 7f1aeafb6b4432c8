package dev.proofload.demo;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.http.Http;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A server whose scalability is known: a request takes longer for each other request in progress,
 * and for each pair of them. It waits rather than works, so it leaves the processors to the test.
 */
public final class Bottleneck implements AutoCloseable {
  public static final double SINGLE_RATE = 40;
  public static final double CONTENTION = 0.05;
  public static final double COHERENCY = 0.002;

  /** Beyond this many requests in progress, it answers 503. */
  private static final int MOST_AT_ONCE = 128;

  private final AtomicInteger inProgress = new AtomicInteger();
  private final Server server;

  private Bottleneck(int port) {
    server = new Server(port, call -> answer());
  }

  /** Starts on a port, or on a free one for 0. */
  public static Bottleneck start(int port) {
    return new Bottleneck(port);
  }

  public String url() {
    return server.url();
  }

  public Plan plan() {
    Load load = Load.users(64, Duration.ofSeconds(2)).warmup(Duration.ofMillis(700));
    return Plan.of("visitor", () -> user -> Http.of(user, url()).get("/work").send(), load)
        .describedAs("The demo bottleneck", "");
  }

  @Override
  public void close() {
    server.close();
  }

  private Reply answer() {
    int all = inProgress.incrementAndGet();
    try {
      if (all > MOST_AT_ONCE) {
        return Reply.error(503, "overloaded");
      }
      double slowdown = 1 + (all - 1) * (CONTENTION + COHERENCY * all);
      LockSupport.parkNanos(Math.round(slowdown / SINGLE_RATE * 1e9));
      return Reply.json(200, Map.of("in_progress", all));
    } finally {
      inProgress.decrementAndGet();
    }
  }
}
