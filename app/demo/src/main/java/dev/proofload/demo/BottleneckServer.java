package dev.proofload.demo;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.http.Http;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A server that follows the Universal Scalability Law. With N requests in progress, each takes (1 +
 * σ(N − 1) + κN(N − 1)) / λ seconds, and the throughput is N over that time. It sleeps instead of
 * computing, so it leaves the processors to the test.
 */
public final class BottleneckServer implements AutoCloseable {
  public static final double SINGLE_RATE = 40;
  public static final double CONTENTION = 0.05;
  public static final double COHERENCY = 0.002;

  /** Beyond this many requests in progress, it answers 503. */
  private static final int MAX_IN_PROGRESS = 128;

  private final AtomicInteger inProgress = new AtomicInteger();
  private final DemoServer server;

  private BottleneckServer(int port) {
    server = new DemoServer(port, request -> handle());
  }

  /** Starts on a port, or on a free one for 0. */
  public static BottleneckServer start(int port) {
    return new BottleneckServer(port);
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

  private DemoResponse handle() {
    int all = inProgress.incrementAndGet();
    try {
      if (all > MAX_IN_PROGRESS) {
        return DemoResponse.error(503, "overloaded");
      }
      double slowdown = 1 + (all - 1) * (CONTENTION + COHERENCY * all);
      LockSupport.parkNanos(Math.round(slowdown / SINGLE_RATE * 1e9));
      return DemoResponse.json(200, Map.of("in_progress", all));
    } finally {
      inProgress.decrementAndGet();
    }
  }
}
