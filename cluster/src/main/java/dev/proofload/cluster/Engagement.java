package dev.proofload.cluster;

import dev.proofload.fleet.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A node's work for one coordinator, from its claim until the last trace of it is gone. */
final class Engagement {
  /** While files travel, a pulse can wait behind them. */
  private static final Duration SILENCE_BEFORE_LAUNCH = Duration.ofSeconds(30);

  /** A long collection is a pause to report, and no reason to give the child up. */
  private static final Duration CHILD_SILENCE = Duration.ofSeconds(60);

  final UUID coordinator;

  /** Completes with the reason, once the child has ended and its files are deleted. */
  final CompletableFuture<String> ended = new CompletableFuture<>();

  private final Grid grid;
  private final Cache cache;
  private final Mirror mirror;
  private final long began = System.nanoTime();
  private final Silence coordinatorSilence = new Silence();
  private final Silence childSilence = new Silence();
  private final AtomicBoolean ending = new AtomicBoolean();
  private final Outbox outbox =
      new Outbox("proofload-reports", e -> end("its coordinator was lost"));
  private volatile @Nullable ChildProcess child;

  Engagement(Grid grid, UUID coordinator, Job job, Cache cache, Path folder) {
    this.grid = grid;
    this.coordinator = coordinator;
    this.cache = cache;
    mirror = new Mirror(folder, job);
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  boolean ending() {
    return ending.get();
  }

  List<String> missing() {
    return mirror.job().files().stream()
        .map(Job.File::hash)
        .distinct()
        .filter(hash -> !cache.has(hash))
        .toList();
  }

  synchronized void store(List<Wire.Piece> pieces) throws IOException {
    checkOpen();
    coordinatorSilence.end();
    for (Wire.Piece piece : pieces) {
      cache.store(piece);
    }
  }

  synchronized void launch(String mainClass) throws IOException {
    checkOpen();
    mirror.fill(cache);
    ChildProcess started =
        new ChildProcess(mainClass, mirror, line -> send(Wire.write(new Wire.Printed(line))));
    childSilence.end();
    child = started;
    Thread.ofPlatform().name("proofload-child").daemon().start(() -> relay(started));
  }

  private void checkOpen() throws IOException {
    if (ending()) {
      throw new IOException("it has given the run up");
    }
  }

  private void relay(ChildProcess from) {
    for (var next = from.pipe.receive(); next.isPresent(); next = from.pipe.receive()) {
      childSilence.end();
      if (next.get().length > 0) {
        send(next.get());
      }
    }
    if (!ending()) {
      from.close();
      end("the JVM that ran its share ended with status " + from.status());
    }
  }

  /** Takes an order or a pulse from the coordinator. */
  void hear(byte[] message) {
    coordinatorSilence.end();
    Optional.ofNullable(child).ifPresent(to -> to.pipe.send(() -> message));
    if (message.length == 0) {
      send(Wire.PULSE);
    }
  }

  void checkSilence() {
    Duration limit = child == null ? SILENCE_BEFORE_LAUNCH : Silence.LIMIT;
    if (coordinatorSilence.exceeds(limit)) {
      end("it heard nothing from the coordinator for " + limit.toSeconds() + " s");
    } else if (child != null && childSilence.exceeds(CHILD_SILENCE)) {
      end("the JVM that ran its share stood still for " + CHILD_SILENCE.toSeconds() + " s");
    }
  }

  private void send(byte[] message) {
    outbox.add(() -> grid.send(coordinator, message));
  }

  /** Stops any load at once, and clears up in the background. */
  void end(String why) {
    if (ending.compareAndSet(false, true)) {
      send(Wire.write(new Wire.Reported(new Report.Lost(why))));
      Thread.ofPlatform().name("proofload-clearing").start(() -> clear(why));
    }
  }

  private synchronized void clear(String why) {
    try {
      Optional.ofNullable(child).ifPresent(ChildProcess::close);
      Mirror.wipe(mirror.root());
      cache.abandon();
      cache.trim();
    } catch (IOException e) {
      // A cache that cannot be written shows when the next file is stored.
    } finally {
      outbox.close();
      ended.complete(why);
    }
  }
}
