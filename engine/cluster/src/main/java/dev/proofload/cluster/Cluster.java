package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.jvm.GcTuning;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Numbers;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The nodes that a coordinator has claimed for one run. Closing it releases them. */
public final class Cluster implements NodeTransport, AutoCloseable {
  private static final int MAX_PARALLEL_CALLS = 64;

  private final Path workFolder;
  private final IgniteGrid grid;
  private final List<RemoteNode> nodes = new ArrayList<>();
  private final Map<UUID, RemoteNode> byId = new ConcurrentHashMap<>();
  private final List<Consumer<Listener>> bufferedMessages = new ArrayList<>();
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("proofload-pulse").daemon().factory());
  private @Nullable Listener listener;

  private Cluster(ClusterKeys keys, InetAddress from, List<NodeAddress> addresses) {
    try {
      workFolder = Files.createTempDirectory("proofload");
    } catch (IOException e) {
      throw new BadInput("Cannot make a temporary folder: " + FileErrors.of(e) + ".", e);
    }
    try {
      grid = IgniteGrid.coordinator(keys, from, addresses, workFolder);
    } catch (BadInput e) {
      JobWorkspace.deleteTree(workFolder);
      throw e;
    }
  }

  /**
   * Joins the nodes, and refuses if one is missing or runs another version. It claims none yet.
   *
   * @param list addresses and Kubernetes services
   * @param lines gets what scenarios print on the nodes
   */
  public static Cluster join(List<String> list, ClusterKeys keys, Consumer<String> lines) {
    List<NodeAddress> addresses = NodeAddress.lookUp(list, false);
    if (addresses.isEmpty() || addresses.size() > MAX_NODES) {
      throw new BadInput(
          "--nodes stands for %s. Give 1 to %s that are ready."
              .formatted(Numbers.count(addresses.size(), "node"), Numbers.count(MAX_NODES)));
    }
    InetAddress from = forAll(addresses, address -> reach(address, keys)).getFirst();
    Cluster cluster = new Cluster(keys, from, addresses);
    try {
      cluster.find(addresses, lines);
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private static InetAddress reach(NodeAddress address, ClusterKeys keys) {
    return switch (keys.handshake(address)) {
      case ClusterKeys.HandshakeResult.SameKey(InetAddress from) -> from;
      case ClusterKeys.HandshakeResult.OtherKey other -> throw keys.mismatch(address);
      case ClusterKeys.HandshakeResult.NoAnswer(String why) ->
          throw new BadInput(
              "No node answers at %s: %s. Start one there with 'proofload node'."
                  .formatted(address, why));
    };
  }

  private void find(List<NodeAddress> addresses, Consumer<String> lines) {
    grid.onMessage((from, message) -> withNode(from, node -> node.onMessage(message)));
    grid.onDeparture(this::onNodeLeft);
    List<IgniteGrid.Peer> peers = grid.peers();
    String version = BuildVersion.current();
    for (NodeAddress address : addresses) {
      IgniteGrid.Peer peer =
          peers.stream()
              .filter(candidate -> candidate.isAt(address))
              .findFirst()
              .orElseThrow(() -> notJoined(address, peers));
      if (!version.equals(peer.version())) {
        throw new BadInput(
            "Node %s runs Proofload %s, and this is %s. Install the same on every machine."
                .formatted(address, peer.version(), version));
      }
      int index = nodes.size();
      RemoteNode node =
          new RemoteNode(
              address.toString(), peer.id(), grid, report -> deliver(index, report), lines);
      if (byId.putIfAbsent(peer.id(), node) != null) {
        throw new BadInput("--nodes names the node at %s twice. Drop one.".formatted(address));
      }
      nodes.add(node);
    }
  }

  private static BadInput notJoined(NodeAddress address, List<IgniteGrid.Peer> peers) {
    return new BadInput(
        "Node %s is not among those that have joined %s. Start it with --join %<s, and name it as its --listen does."
            .formatted(address, peers.getFirst().addresses().getFirst()));
  }

  private void onNodeLeft(UUID id) {
    if (id.equals(grid.id())) {
      byId.values().forEach(node -> node.markLost("the coordinator was cut off from the nodes"));
    } else {
      withNode(id, node -> node.markLost("its process ended, or the other nodes cannot reach it"));
    }
  }

  private void withNode(UUID id, Consumer<RemoteNode> action) {
    RemoteNode node = byId.get(id);
    if (node != null) {
      action.accept(node);
    }
  }

  /**
   * Claims the nodes, sends them the files that they lack, and returns once each has built the
   * plan.
   *
   * @param arguments the command-line arguments that the plan was built from
   */
  public void prepare(Plan plan, List<String> arguments, JobBundle bundle) {
    NodeJob job = bundle.pack(arguments, GcTuning.of(plan));
    long period = HeartbeatMonitor.INTERVAL.toMillis();
    var unused =
        heartbeats.scheduleWithFixedDelay(
            () -> nodes.forEach(RemoteNode::heartbeat), period, period, TimeUnit.MILLISECONDS);
    Map<RemoteNode, List<String>> missing = new ConcurrentHashMap<>();
    eachNode(node -> missing.put(node, node.claim(job)));
    eachNode(node -> bundle.send(Objects.requireNonNull(missing.get(node)), node::store));
    eachNode(RemoteNode::launch);
  }

  private void eachNode(Consumer<RemoteNode> action) {
    forAll(
        nodes,
        node -> {
          action.accept(node);
          return node;
        });
  }

  /** Runs the action on all items in parallel, and waits for all before it throws a failure. */
  private static <T, R> List<R> forAll(List<T> items, Function<T, R> action) {
    try (ExecutorService threads = Executors.newFixedThreadPool(MAX_PARALLEL_CALLS)) {
      List<CompletableFuture<R>> results =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> action.apply(item), threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof BadInput badInput ? badInput : e;
    }
  }

  @Override
  public List<String> names() {
    return nodes.stream().map(node -> node.name).toList();
  }

  @Override
  public void send(int node, CoordinatorMessage order) {
    nodes.get(node).send(ClusterProtocol.write(order));
  }

  @Override
  public synchronized void listen(Listener listener) {
    this.listener = listener;
    bufferedMessages.forEach(report -> report.accept(listener));
    bufferedMessages.clear();
  }

  private synchronized void deliver(int node, NodeMessage report) {
    if (listener == null) {
      bufferedMessages.add(to -> to.onMessage(node, report));
    } else {
      listener.onMessage(node, report);
    }
  }

  @Override
  public void close() {
    eachNode(RemoteNode::release);
    heartbeats.shutdownNow();
    grid.close();
    JobWorkspace.deleteTree(workFolder);
  }
}
