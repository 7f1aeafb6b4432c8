package dev.proofload.cluster;

import dev.proofload.Plan;
import dev.proofload.distributed.ClusterService;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.store.PlanInputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The command's only way into this module. */
public final class IgniteClusterService implements ClusterService {
  @Override
  public void createKeys(Path folder) {
    ClusterKeys.create(folder);
  }

  @Override
  public Node startNode(
      Path keys,
      String listen,
      List<String> join,
      Path work,
      String workerMain,
      Consumer<String> log) {
    var setup = new NodeServer.Setup(ClusterKeys.in(keys), listen, join, work, workerMain);
    NodeServer server = withOwnClassLoader(() -> new NodeServer(setup, log));
    return server::close;
  }

  @Override
  public void serveAsWorker(String[] arguments, Function<List<String>, Plan> planner)
      throws IOException {
    WorkerJvm.serve(arguments, planner);
  }

  @Override
  public RemoteRun newRun(Path keys) {
    return new IgniteRun(ClusterKeys.in(keys));
  }

  /** Ignite finds its own parts through the context class loader, which its threads inherit. */
  private static <T> T withOwnClassLoader(Supplier<T> start) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(IgniteClusterService.class.getClassLoader());
    try {
      return start.get();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static final class IgniteRun implements RemoteRun {
    private final ClusterKeys keys;
    private final JobBundle bundle = new JobBundle();
    private @Nullable Cluster cluster;

    IgniteRun(ClusterKeys keys) {
      this.keys = keys;
    }

    @Override
    public PlanInputs.Source inputs() {
      return bundle;
    }

    @Override
    public NodeTransport join(List<String> nodes, Consumer<String> output) {
      cluster = withOwnClassLoader(() -> Cluster.join(nodes, keys, output));
      return cluster;
    }

    @Override
    public void prepare(Plan plan, List<String> arguments) {
      Objects.requireNonNull(cluster).prepare(plan, arguments, bundle);
    }

    @Override
    public void close() {
      if (cluster != null) {
        cluster.close();
      }
    }
  }
}
