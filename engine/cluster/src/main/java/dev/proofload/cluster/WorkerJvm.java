package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.engine.NodeRunner;
import dev.proofload.store.PlanInputs;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JVM that runs a node's share of one run. It never loads Ignite. */
public final class WorkerJvm {
  /** How long its users have to stop after the node closes the connection. */
  static final Duration STOP_TIMEOUT = Duration.ofSeconds(8);

  private final WorkerPipe node;
  private final JobWorkspace workspace;
  private final CompletableFuture<Void> finished = new CompletableFuture<>();
  private volatile @Nullable NodeRunner runner;

  private WorkerJvm(WorkerPipe node, Path root) {
    this.node = node;
    workspace =
        new JobWorkspace(root, ClusterProtocol.read(node.receive().orElseThrow(), NodeJob.class));
  }

  /**
   * Serves one run, and ends the process.
   *
   * @param arguments those that its node started it with
   * @param planner builds the plan of a command line
   */
  public static void serve(String[] arguments, Function<List<String>, Plan> planner)
      throws IOException {
    WorkerPipe node = new WorkerPipe(SocketChannel.open(UnixDomainSocketAddress.of(arguments[0])));
    WorkerJvm worker = new WorkerJvm(node, Path.of(arguments[1]));
    Thread.ofPlatform().name("proofload-orders").daemon().start(worker::listen);
    try {
      worker.run(planner);
    } catch (RuntimeException | Error e) {
      e.printStackTrace();
      worker.end(1);
    }
    worker.end(0);
  }

  private void run(Function<List<String>, Plan> planner) {
    try {
      Plan plan = PlanInputs.from(workspace, () -> planner.apply(workspace.job().arguments()));
      NodeRunner own = new NodeRunner(plan, report -> send(new ClusterProtocol.Reported(report)));
      runner = own;
      var unused = finished.thenRun(own::release);
      send(new ClusterProtocol.Built(null));
      own.serve();
    } catch (BadInput e) {
      send(
          new ClusterProtocol.Built(
              String.valueOf(e.getMessage()).replace(workspace.root().toString(), "")));
      finished.join();
    }
  }

  private void send(ClusterProtocol.Notification message) {
    node.send(() -> ClusterProtocol.write(message));
  }

  private void listen() {
    try {
      for (var next = node.receive(); next.isPresent(); next = node.receive()) {
        if (next.get().length == 0) {
          node.send(() -> ClusterProtocol.HEARTBEAT);
        } else {
          CoordinatorMessage order = ClusterProtocol.read(next.get(), CoordinatorMessage.class);
          Optional.ofNullable(runner).orElseThrow().onMessage(order);
        }
      }
    } catch (RuntimeException | Error e) {
      e.printStackTrace();
      end(1);
    }
    finished.complete(null);
    CompletableFuture.delayedExecutor(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> end(() -> Runtime.getRuntime().halt(1)));
  }

  private void end(int status) {
    end(() -> System.exit(status));
  }

  /** The node may have been killed, so the worker deletes its own files. */
  private void end(Runnable exit) {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    JobWorkspace.deleteTree(workspace.root());
    exit.run();
  }
}
