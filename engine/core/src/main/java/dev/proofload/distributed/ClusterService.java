package dev.proofload.distributed;

import dev.proofload.Plan;
import dev.proofload.spi.Plugins;
import dev.proofload.store.PlanInputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the command needs from the plugin {@code cluster}, which a local run never loads. */
public interface ClusterService {
  static ClusterService load() {
    Plugins.load("cluster");
    return Plugins.services(ClusterService.class).getFirst();
  }

  /** Writes the keys that nodes and their coordinators share into a folder. */
  void createKeys(Path folder);

  /**
   * Starts a node, and returns once it serves.
   *
   * @param join addresses and Kubernetes services
   * @param work where the node keeps its files
   * @param workerMain the class whose {@code main} calls {@link #serveAsWorker}
   * @param log gets a line for each event on the node
   */
  Node startNode(
      Path keys,
      String listen,
      List<String> join,
      Path work,
      String workerMain,
      Consumer<String> log);

  /**
   * Runs a node's share of one run, and ends the process.
   *
   * @param arguments those that the node started this JVM with
   * @param planner builds the plan from the coordinator's command-line arguments
   */
  void serveAsWorker(String[] arguments, Function<List<String>, Plan> planner) throws IOException;

  /** Reads the keys for a run on nodes, and contacts none of them yet. */
  RemoteRun newRun(Path keys);

  /** A running node. Closing it gives up any run and leaves the cluster. */
  interface Node extends AutoCloseable {
    @Override
    void close();
  }

  /** The coordinator's side of one run. Call its methods in the order given here. */
  interface RemoteRun extends AutoCloseable {
    /** Records the files and variables that the plan reads, so that they reach the nodes. */
    PlanInputs.Source inputs();

    /**
     * Joins the nodes, and refuses if one is missing or runs another version.
     *
     * @param output gets the lines that scenarios print on the nodes
     */
    NodeTransport join(List<String> nodes, Consumer<String> output);

    /** Claims the nodes, sends them the inputs, and returns once each has built the plan. */
    void prepare(Plan plan, List<String> arguments);

    /** Releases the nodes. */
    @Override
    void close();
  }
}
