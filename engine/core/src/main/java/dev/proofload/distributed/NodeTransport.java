package dev.proofload.distributed;

import java.util.List;

/** The nodes that share a run's load, as its coordinator sees them. Node i runs share i. */
public interface NodeTransport {
  int MAX_NODES = 1000;

  /** Receives each node's messages in order, on any thread. It must not block. */
  @FunctionalInterface
  interface Listener {
    void onMessage(int node, NodeMessage report);
  }

  List<String> names();

  /** Never blocks. A node gets its messages in order, or else is reported as lost. */
  void send(int node, CoordinatorMessage order);

  /** Also delivers the messages that have arrived so far. */
  void listen(Listener listener);
}
