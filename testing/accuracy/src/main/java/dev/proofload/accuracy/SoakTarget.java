package dev.proofload.accuracy;

import java.io.IOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** A server in a JVM of its own, for a probe to watch. It prints its URL. */
final class SoakTarget {
  /** What it keeps of its requests. */
  enum Retention {
    HEAP_LEAK,
    THREAD_LEAK,
    DESCRIPTOR_LEAK,
    NOTHING,
    /** A cache that is full after the first quarter of the soak. */
    BOUNDED_CACHE,
    /** A buffer that fills and is emptied every few seconds. */
    FLUSHED_BUFFER
  }

  private final Queue<Object> retained = new ConcurrentLinkedQueue<>();
  private final AtomicLong requests = new AtomicLong();
  private final Retention retention;
  private final int bytes;

  private SoakTarget(Retention retention, int bytes) {
    this.retention = retention;
    this.bytes = bytes;
  }

  /** Takes a retention, and the bytes that a request allocates. */
  public static void main(String[] args) throws IOException {
    SoakTarget target = new SoakTarget(Retention.valueOf(args[0]), Integer.parseInt(args[1]));
    try (StudyServer server = new StudyServer(path -> target.handle())) {
      System.out.println(server.url());
      System.in.readAllBytes();
    }
  }

  private int handle() throws IOException {
    long request = requests.incrementAndGet();
    boolean eachSecond = request % SoakStudy.RATE == 0;
    byte[] data = new byte[bytes];
    switch (retention) {
      case HEAP_LEAK -> retained.add(data);
      case THREAD_LEAK -> {
        if (eachSecond) {
          Thread.ofPlatform().daemon().start(() -> StudyServer.sleep(Duration.ofHours(1)));
        }
      }
      case DESCRIPTOR_LEAK -> {
        if (eachSecond) {
          retained.add(Pipe.open());
        }
      }
      case NOTHING -> {}
      case BOUNDED_CACHE -> {
        retained.add(data);
        if (request > SoakStudy.RATE * SoakStudy.SECONDS / 4) {
          retained.remove();
        }
      }
      case FLUSHED_BUFFER -> {
        retained.add(data);
        if (request % (SoakStudy.RATE * 4) == 0) {
          retained.clear();
        }
      }
    }
    return 200;
  }
}
