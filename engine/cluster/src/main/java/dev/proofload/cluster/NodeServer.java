package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A machine that sends load for whoever has its keys, one run at a time. */
public final class NodeServer implements AutoCloseable {
  private static final long CACHE_BYTES = 4L << 30;

  /**
   * A node's configuration.
   *
   * @param join addresses and Kubernetes services
   * @param work where it keeps its files, in a folder named after its address
   * @param workerMain the class whose {@code main} calls {@link WorkerJvm#serve}
   */
  public record Setup(
      ClusterKeys keys, String listen, List<String> join, Path work, String workerMain) {}

  private final Setup setup;
  private final String version;
  private final Consumer<String> log;
  private final NodeAddress listen;
  private final Path home;
  private final FileCache cache;
  private final SplitDetector splitDetector;
  private final ScheduledExecutorService scheduler =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().name("proofload-node").daemon().factory());
  private volatile IgniteGrid grid;
  private volatile @Nullable NodeSession session;
  private int peers;
  private boolean closed;

  /** Returns once it serves. {@code log} gets a line for each event. */
  public NodeServer(Setup setup, Consumer<String> log) {
    this(setup, BuildVersion.current(), log);
  }

  NodeServer(Setup setup, String version, Consumer<String> log) {
    this.setup = setup;
    this.version = version;
    this.log = log;
    listen = NodeAddress.parse(setup.listen());
    List<NodeAddress> others = NodeAddress.lookUp(setup.join(), true);
    checkPorts();
    for (NodeAddress other : others) {
      if (setup.keys().handshake(other) instanceof ClusterKeys.HandshakeResult.OtherKey) {
        throw setup.keys().mismatch(other);
      }
    }
    try {
      Path folder = setup.work().resolve("node-" + listen.toString().replaceAll("[^\\w.]", "-"));
      home = Files.createDirectories(folder).toRealPath();
      // A node that crashed may have left a run's files behind.
      JobWorkspace.deleteTree(home.resolve("runs"));
      Files.createDirectories(home.resolve("runs"));
      cache = new FileCache(home.resolve("cache"), CACHE_BYTES);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot keep files in %s: %s. Give --work another folder."
              .formatted(setup.work(), FileErrors.of(e)),
          e);
    }
    splitDetector = new SplitDetector(setup.keys(), setup.join());
    grid = join(others);
    peers = grid.peers().size() - 1;
    log.accept("Node %s is ready, %s.".formatted(listen, peers()));
    every(Duration.ofMillis(250), () -> session().ifPresent(NodeSession::checkHeartbeats));
    every(Duration.ofSeconds(3), this::rejoinIfSplit);
  }

  private void checkPorts() {
    for (int port : List.of(listen.port(), listen.port() + 1)) {
      try (ServerSocket trial = new ServerSocket()) {
        trial.bind(new InetSocketAddress(listen.host(), port));
      } catch (IOException e) {
        throw new BadInput(
            "Cannot listen on %s: %s. Give --listen an address of this machine, with two free ports in a row."
                .formatted(new NodeAddress(listen.host(), port), FileErrors.of(e)),
            e);
      }
    }
  }

  private IgniteGrid join(List<NodeAddress> others) {
    JobWorkspace.deleteTree(home.resolve("ignite"));
    IgniteGrid joined =
        IgniteGrid.node(setup.keys(), listen, others, version, home.resolve("ignite"));
    joined.onMessage(
        (from, message) -> sessionFor(from).ifPresent(work -> work.onMessage(message)));
    joined.onDeparture(
        id -> sessionFor(id).ifPresent(work -> work.end("its coordinator was lost")));
    joined.onCall(
        (from, request) ->
            ClusterProtocol.write(
                handle(
                    joined, from, ClusterProtocol.read(request, ClusterProtocol.Request.class))));
    return joined;
  }

  private void every(Duration period, Runnable task) {
    Runnable safely =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            log.accept("It will try again after this: " + e.getMessage());
          }
        };
    var unused =
        scheduler.scheduleWithFixedDelay(
            safely, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void rejoinIfSplit() {
    if (grid.cutOff()) {
      session().ifPresent(work -> work.end("the other nodes gave it up"));
      rejoin(splitDetector.known());
    } else {
      splitDetector.nodeToRejoin(grid.peers()).ifPresent(other -> rejoin(List.of(other)));
    }
    if (!grid.cutOff() && peers != grid.peers().size() - 1) {
      peers = grid.peers().size() - 1;
      log.accept("It is now " + peers() + ".");
    }
  }

  private synchronized void rejoin(List<NodeAddress> others) {
    if (session().isEmpty() && !closed) {
      grid.close();
      grid = join(others);
    }
  }

  private String peers() {
    return peers == 0 ? "alone" : "with " + Numbers.count(peers, "other node");
  }

  private Optional<NodeSession> session() {
    return Optional.ofNullable(session).filter(work -> !work.ended.isDone());
  }

  private Optional<NodeSession> sessionFor(UUID coordinator) {
    return session().filter(work -> work.coordinator.equals(coordinator));
  }

  private ClusterProtocol.Reply handle(IgniteGrid on, UUID from, ClusterProtocol.Request request) {
    NodeSession work = sessionFor(from).orElse(null);
    try {
      if (request instanceof ClusterProtocol.Claim(NodeJob job)) {
        return claim(on, from, job);
      } else if (work == null) {
        return ClusterProtocol.Reply.refuse("has given the run up. Run again");
      } else if (request instanceof ClusterProtocol.Store(List<ClusterProtocol.Chunk> chunks)) {
        work.store(chunks);
      } else if (request instanceof ClusterProtocol.Launch) {
        work.launch(setup.workerMain());
      } else {
        work.end("the coordinator was done");
        work.ended.join();
      }
      return ClusterProtocol.Reply.DONE;
    } catch (IOException e) {
      return ClusterProtocol.Reply.refuse("cannot take its share: " + FileErrors.of(e));
    }
  }

  private ClusterProtocol.Reply claim(IgniteGrid on, UUID from, NodeJob job) throws IOException {
    session().filter(NodeSession::ending).ifPresent(work -> work.ended.join());
    synchronized (this) {
      NodeSession other = session().orElse(null);
      if (other != null) {
        return ClusterProtocol.Reply.refuse(
            "is busy with a run that began %s ago. Wait for that to end, or leave the node out"
                .formatted(Durations.format(other.age().truncatedTo(ChronoUnit.SECONDS))));
      } else if (closed) {
        return ClusterProtocol.Reply.refuse("is shutting down");
      }
      Path folder = Files.createTempDirectory(home.resolve("runs"), "");
      NodeSession work = new NodeSession(on, from, job, cache, folder);
      session = work;
      List<String> missing = work.missingFiles();
      log.accept(
          "A run began, with %s, %s of them new."
              .formatted(Numbers.count(job.files().size(), "file"), Numbers.count(missing.size())));
      var unused = work.ended.thenAccept(why -> log.accept("The run ended: " + why + "."));
      return new ClusterProtocol.Reply(null, missing);
    }
  }

  /** Gives up any run, and leaves the cluster. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    scheduler.shutdown();
    session()
        .ifPresent(
            work -> {
              work.end("it was shut down");
              work.ended.join();
            });
    grid.close();
  }
}
