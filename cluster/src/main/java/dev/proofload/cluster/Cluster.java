package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.fleet.Fleet;
import dev.proofload.fleet.Order;
import dev.proofload.fleet.Report;
import dev.proofload.jvm.Tuning;
import dev.proofload.store.FileTrouble;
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

/** The nodes that a coordinator has taken for one run. Closing it sets them free. */
public final class Cluster implements Fleet, AutoCloseable {
  private static final int AT_ONCE = 64;

  private final Path work;
  private final Grid grid;
  private final List<Remote> nodes = new ArrayList<>();
  private final Map<UUID, Remote> byId = new ConcurrentHashMap<>();
  private final List<Consumer<Listener>> early = new ArrayList<>();
  private final ScheduledExecutorService pulse =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("proofload-pulse").daemon().factory());
  private @Nullable Listener listener;

  private Cluster(Keys keys, InetAddress from, List<Address> addresses) {
    try {
      work = Files.createTempDirectory("proofload");
    } catch (IOException e) {
      throw new BadInput("Cannot make a temporary folder: " + FileTrouble.of(e) + ".", e);
    }
    try {
      grid = Grid.coordinator(keys, from, addresses, work);
    } catch (BadInput e) {
      Mirror.wipe(work);
      throw e;
    }
  }

  /**
   * Joins the nodes, and refuses if one is not there or does not fit. It takes none of them yet.
   *
   * @param list addresses and Kubernetes services
   * @param lines gets what scenarios print on the nodes
   */
  public static Cluster join(List<String> list, Keys keys, Consumer<String> lines) {
    List<Address> addresses = Address.lookUp(list, false);
    if (addresses.isEmpty() || addresses.size() > MOST_NODES) {
      throw new BadInput(
          "--nodes stands for %s. Give 1 to %s that are ready."
              .formatted(Numbers.count(addresses.size(), "node"), Numbers.count(MOST_NODES)));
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

  private static InetAddress reach(Address address, Keys keys) {
    return switch (keys.knock(address)) {
      case Keys.Answer.Ours(InetAddress from) -> from;
      case Keys.Answer.OtherKey other -> throw keys.mismatch(address);
      case Keys.Answer.None(String why) ->
          throw new BadInput(
              "No node answers at %s: %s. Start one there with 'proofload node'."
                  .formatted(address, why));
    };
  }

  private void find(List<Address> addresses, Consumer<String> lines) {
    grid.onMessage((from, message) -> with(from, node -> node.hear(message)));
    grid.onDeparture(this::departed);
    List<Grid.Peer> peers = grid.peers();
    String version = Version.own();
    for (Address address : addresses) {
      Grid.Peer peer =
          peers.stream()
              .filter(candidate -> candidate.isAt(address))
              .findFirst()
              .orElseThrow(() -> apart(address, peers));
      if (!version.equals(peer.version())) {
        throw new BadInput(
            "Node %s runs Proofload %s, and this is %s. Install the same on every machine."
                .formatted(address, peer.version(), version));
      }
      int index = nodes.size();
      Remote node =
          new Remote(address.toString(), peer.id(), grid, report -> tell(index, report), lines);
      if (byId.putIfAbsent(peer.id(), node) != null) {
        throw new BadInput("--nodes names the node at %s twice. Drop one.".formatted(address));
      }
      nodes.add(node);
    }
  }

  private static BadInput apart(Address address, List<Grid.Peer> peers) {
    return new BadInput(
        "Node %s is not among those that have joined %s. Start it with --join %<s, and name it as its --listen does."
            .formatted(address, peers.getFirst().addresses().getFirst()));
  }

  private void departed(UUID id) {
    if (id.equals(grid.id())) {
      byId.values().forEach(node -> node.lose("the coordinator was cut off from the nodes"));
    } else {
      with(id, node -> node.lose("its process ended, or the other nodes cannot reach it"));
    }
  }

  private void with(UUID id, Consumer<Remote> action) {
    Remote node = byId.get(id);
    if (node != null) {
      action.accept(node);
    }
  }

  /**
   * Takes the nodes, sends them what they lack, and returns once each has built the plan.
   *
   * @param arguments the command line that gave the plan here
   */
  public void prepare(Plan plan, List<String> arguments, Luggage luggage) {
    Job job = luggage.pack(arguments, Tuning.of(plan));
    long period = Silence.PULSE_EVERY.toMillis();
    var unused =
        pulse.scheduleWithFixedDelay(
            () -> nodes.forEach(Remote::pulse), period, period, TimeUnit.MILLISECONDS);
    Map<Remote, List<String>> missing = new ConcurrentHashMap<>();
    eachNode(node -> missing.put(node, node.claim(job)));
    eachNode(node -> luggage.send(Objects.requireNonNull(missing.get(node)), node::store));
    eachNode(Remote::launch);
  }

  private void eachNode(Consumer<Remote> action) {
    forAll(
        nodes,
        node -> {
          action.accept(node);
          return node;
        });
  }

  /** Side by side. All end before the first one's failure is thrown. */
  private static <T, R> List<R> forAll(List<T> items, Function<T, R> action) {
    try (ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
      List<CompletableFuture<R>> results =
          items.stream()
              .map(item -> CompletableFuture.supplyAsync(() -> action.apply(item), threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof BadInput mistake ? mistake : e;
    }
  }

  @Override
  public List<String> names() {
    return nodes.stream().map(node -> node.name).toList();
  }

  @Override
  public void send(int node, Order order) {
    nodes.get(node).send(Wire.write(order));
  }

  @Override
  public synchronized void listen(Listener listener) {
    this.listener = listener;
    early.forEach(report -> report.accept(listener));
    early.clear();
  }

  private synchronized void tell(int node, Report report) {
    if (listener == null) {
      early.add(to -> to.hear(node, report));
    } else {
      listener.hear(node, report);
    }
  }

  @Override
  public void close() {
    eachNode(Remote::release);
    pulse.shutdownNow();
    grid.close();
    Mirror.wipe(work);
  }
}
