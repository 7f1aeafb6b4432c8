package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One node, as a coordinator sees it. */
final class RemoteNode {
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration RELEASE_TIMEOUT = WorkerJvm.STOP_TIMEOUT.plusSeconds(4);

  final String name;
  final UUID id;
  private final IgniteGrid grid;
  private final Consumer<NodeMessage> reports;
  private final Consumer<String> lines;
  private final HeartbeatMonitor heartbeatMonitor = new HeartbeatMonitor();
  private final SendQueue sendQueue =
      new SendQueue("proofload-orders", e -> markLost("it cannot be reached"));

  /** Completes with why the node cannot run the plan; empty if it can. */
  private final CompletableFuture<String> built = new CompletableFuture<>();

  private volatile boolean claimed;
  private volatile boolean lost;

  RemoteNode(
      String name,
      UUID id,
      IgniteGrid grid,
      Consumer<NodeMessage> reports,
      Consumer<String> lines) {
    this.name = name;
    this.id = id;
    this.grid = grid;
    this.reports = reports;
    this.lines = lines;
  }

  /** Returns the hashes of the files that it lacks. */
  List<String> claim(NodeJob job) {
    List<String> missing = call(new ClusterProtocol.Claim(job), REPLY_TIMEOUT).missing();
    claimed = true;
    return missing;
  }

  void store(ClusterProtocol.Store chunks) {
    call(chunks, REPLY_TIMEOUT);
  }

  /** Returns once the node has built the plan. */
  void launch() {
    call(new ClusterProtocol.Launch(), REPLY_TIMEOUT);
    String problem = built.join();
    if (!problem.isEmpty()) {
      throw new BadInput(problem);
    }
  }

  private ClusterProtocol.Reply call(ClusterProtocol.Request request, Duration limit) {
    byte[] bytes;
    try {
      bytes = grid.call(id, ClusterProtocol.write(request), limit.toMillis());
    } catch (RuntimeException e) {
      throw new BadInput(
          "Node %s does not answer. Check that it is running, and that the port after its own is open too."
              .formatted(name),
          e);
    }
    heartbeatMonitor.reset();
    ClusterProtocol.Reply reply = ClusterProtocol.read(bytes, ClusterProtocol.Reply.class);
    if (reply.refusal() != null) {
      throw new BadInput("Node %s %s.".formatted(name, reply.refusal()));
    }
    return reply;
  }

  void send(byte[] message) {
    if (!lost) {
      sendQueue.add(() -> grid.send(id, message));
    }
  }

  void heartbeat() {
    if (built.isDone() && heartbeatMonitor.silentFor(HeartbeatMonitor.TIMEOUT)) {
      markLost("nothing came from it for " + HeartbeatMonitor.TIMEOUT.toSeconds() + " s");
    } else if (claimed) {
      send(ClusterProtocol.HEARTBEAT);
    }
  }

  void onMessage(byte[] message) {
    heartbeatMonitor.reset();
    try {
      if (message.length > 0) {
        onMessage(ClusterProtocol.read(message, ClusterProtocol.Notification.class));
      }
    } catch (RuntimeException e) {
      // Ignite would drop the message silently, and its metrics with it.
      markLost("what it sent could not be read (" + e.getClass().getSimpleName() + ")");
    }
  }

  private void onMessage(ClusterProtocol.Notification message) {
    switch (message) {
      case ClusterProtocol.Reported(NodeMessage.Lost(String why)) -> markLost(why);
      case ClusterProtocol.Reported(NodeMessage report) -> report(report);
      case ClusterProtocol.Printed(String line) -> lines.accept(name + " | " + Text.plain(line));
      case ClusterProtocol.Built done -> {
        if (done.mistake() == null) {
          built.complete("");
        } else if (!built.complete("On node " + name + ": " + done.mistake())) {
          markLost(done.mistake());
        }
      }
    }
  }

  private synchronized void report(NodeMessage report) {
    if (!lost) {
      reports.accept(report);
    }
  }

  synchronized void markLost(String why) {
    report(new NodeMessage.Lost(why));
    lost = true;
    built.complete("Node %s was lost before the run: %s.".formatted(name, why));
  }

  /** Returns once the node is free for the next run, if it can be reached. */
  void release() {
    try {
      if (claimed && !lost) {
        call(new ClusterProtocol.Release(), RELEASE_TIMEOUT);
      }
    } catch (BadInput e) {
      // The node releases itself when the heartbeats stop.
    } finally {
      sendQueue.close();
    }
  }
}
