package dev.proofload.cluster;

import dev.proofload.distributed.NodeMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A node's work for one coordinator, from its claim until its files are deleted. */
final class NodeSession {
  /** Longer than usual, since a heartbeat can be queued behind file transfers. */
  private static final Duration TIMEOUT_BEFORE_LAUNCH = Duration.ofSeconds(30);

  /** A long garbage collection is reported as a pause, and must not end the worker. */
  private static final Duration WORKER_TIMEOUT = Duration.ofSeconds(60);

  final UUID coordinator;

  /** Completes with the reason, once the worker has ended and its files are deleted. */
  final CompletableFuture<String> ended = new CompletableFuture<>();

  private final IgniteGrid grid;
  private final FileCache cache;
  private final JobWorkspace workspace;
  private final long began = System.nanoTime();
  private final HeartbeatMonitor coordinatorHeartbeat = new HeartbeatMonitor();
  private final HeartbeatMonitor workerHeartbeat = new HeartbeatMonitor();
  private final AtomicBoolean ending = new AtomicBoolean();
  private final SendQueue sendQueue =
      new SendQueue("proofload-reports", e -> end("its coordinator was lost"));
  private volatile @Nullable WorkerProcess worker;

  NodeSession(IgniteGrid grid, UUID coordinator, NodeJob job, FileCache cache, Path folder) {
    this.grid = grid;
    this.coordinator = coordinator;
    this.cache = cache;
    workspace = new JobWorkspace(folder, job);
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  boolean ending() {
    return ending.get();
  }

  List<String> missingFiles() {
    return workspace.job().files().stream()
        .map(NodeJob.File::hash)
        .distinct()
        .filter(hash -> !cache.has(hash))
        .toList();
  }

  synchronized void store(List<ClusterProtocol.Chunk> chunks) throws IOException {
    checkOpen();
    coordinatorHeartbeat.reset();
    for (ClusterProtocol.Chunk chunk : chunks) {
      cache.store(chunk);
    }
  }

  synchronized void launch(String mainClass) throws IOException {
    checkOpen();
    workspace.fill(cache);
    WorkerProcess started =
        new WorkerProcess(
            mainClass,
            workspace,
            line -> send(ClusterProtocol.write(new ClusterProtocol.Printed(line))));
    workerHeartbeat.reset();
    worker = started;
    Thread.ofPlatform().name("proofload-child").daemon().start(() -> relay(started));
  }

  private void checkOpen() throws IOException {
    if (ending()) {
      throw new IOException("it has given the run up");
    }
  }

  private void relay(WorkerProcess from) {
    for (var next = from.pipe.receive(); next.isPresent(); next = from.pipe.receive()) {
      workerHeartbeat.reset();
      if (next.get().length > 0) {
        send(next.get());
      }
    }
    if (!ending()) {
      from.close();
      end("the JVM that ran its share ended with status " + from.status());
    }
  }

  /** Handles a message or a heartbeat from the coordinator. */
  void onMessage(byte[] message) {
    coordinatorHeartbeat.reset();
    Optional.ofNullable(worker).ifPresent(to -> to.pipe.send(() -> message));
    if (message.length == 0) {
      send(ClusterProtocol.HEARTBEAT);
    }
  }

  void checkHeartbeats() {
    Duration limit = worker == null ? TIMEOUT_BEFORE_LAUNCH : HeartbeatMonitor.TIMEOUT;
    if (coordinatorHeartbeat.silentFor(limit)) {
      end("it heard nothing from the coordinator for " + limit.toSeconds() + " s");
    } else if (worker != null && workerHeartbeat.silentFor(WORKER_TIMEOUT)) {
      end("the JVM that ran its share stood still for " + WORKER_TIMEOUT.toSeconds() + " s");
    }
  }

  private void send(byte[] message) {
    sendQueue.add(() -> grid.send(coordinator, message));
  }

  /** Stops any load at once, and cleans up in the background. */
  void end(String why) {
    if (ending.compareAndSet(false, true)) {
      send(ClusterProtocol.write(new ClusterProtocol.Reported(new NodeMessage.Lost(why))));
      Thread.ofPlatform().name("proofload-clearing").start(() -> cleanUp(why));
    }
  }

  private synchronized void cleanUp(String why) {
    try {
      Optional.ofNullable(worker).ifPresent(WorkerProcess::close);
      JobWorkspace.deleteTree(workspace.root());
      cache.closePartial();
      cache.trim();
    } catch (IOException e) {
      // If the cache cannot be written, storing the next file reports that.
    } finally {
      sendQueue.close();
      ended.complete(why);
    }
  }
}
