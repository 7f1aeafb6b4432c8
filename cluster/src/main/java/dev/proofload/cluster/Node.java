package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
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
public final class Node implements AutoCloseable {
  private static final long CACHE_BYTES = 4L << 30;

  /**
   * How to serve.
   *
   * @param join addresses and Kubernetes services
   * @param work where it keeps its files, in a folder named after its address
   * @param childMain the class whose {@code main} calls {@link Child#serve}
   */
  public record Setup(Keys keys, String listen, List<String> join, Path work, String childMain) {}

  private final Setup setup;
  private final String version;
  private final Consumer<String> log;
  private final Address listen;
  private final Path home;
  private final Cache cache;
  private final Membership membership;
  private final ScheduledExecutorService rounds =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().name("proofload-node").daemon().factory());
  private volatile Grid grid;
  private volatile @Nullable Engagement engagement;
  private int company;
  private boolean closed;

  /** Returns once it serves. {@code log} gets a line for each thing that happens to it. */
  public Node(Setup setup, Consumer<String> log) {
    this(setup, Version.own(), log);
  }

  Node(Setup setup, String version, Consumer<String> log) {
    this.setup = setup;
    this.version = version;
    this.log = log;
    listen = Address.parse(setup.listen());
    List<Address> others = Address.lookUp(setup.join(), true);
    checkPorts();
    for (Address other : others) {
      if (setup.keys().knock(other) instanceof Keys.Answer.OtherKey) {
        throw setup.keys().mismatch(other);
      }
    }
    try {
      Path folder = setup.work().resolve("node-" + listen.toString().replaceAll("[^\\w.]", "-"));
      home = Files.createDirectories(folder).toRealPath();
      // A machine that lost power had no time for this.
      Mirror.wipe(home.resolve("runs"));
      Files.createDirectories(home.resolve("runs"));
      cache = new Cache(home.resolve("cache"), CACHE_BYTES);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot keep files in %s: %s. Give --work another folder."
              .formatted(setup.work(), FileTrouble.of(e)),
          e);
    }
    membership = new Membership(setup.keys(), setup.join());
    grid = join(others);
    company = grid.peers().size() - 1;
    log.accept("Node %s is ready, %s.".formatted(listen, company()));
    every(Duration.ofMillis(250), () -> engagement().ifPresent(Engagement::checkSilence));
    every(Duration.ofSeconds(3), this::stayTogether);
  }

  private void checkPorts() {
    for (int port : List.of(listen.port(), listen.port() + 1)) {
      try (ServerSocket trial = new ServerSocket()) {
        trial.bind(new InetSocketAddress(listen.host(), port));
      } catch (IOException e) {
        throw new BadInput(
            "Cannot listen on %s: %s. Give --listen an address of this machine, with two free ports in a row."
                .formatted(new Address(listen.host(), port), FileTrouble.of(e)),
            e);
      }
    }
  }

  private Grid join(List<Address> others) {
    Mirror.wipe(home.resolve("ignite"));
    Grid joined = Grid.node(setup.keys(), listen, others, version, home.resolve("ignite"));
    joined.onMessage((from, message) -> workFor(from).ifPresent(work -> work.hear(message)));
    joined.onDeparture(id -> workFor(id).ifPresent(work -> work.end("its coordinator was lost")));
    joined.onCall(
        (from, request) ->
            Wire.write(answer(joined, from, Wire.read(request, Wire.Request.class))));
    return joined;
  }

  private void every(Duration period, Runnable round) {
    Runnable safely =
        () -> {
          try {
            round.run();
          } catch (RuntimeException e) {
            log.accept("It will try again after this: " + e.getMessage());
          }
        };
    var unused =
        rounds.scheduleWithFixedDelay(
            safely, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void stayTogether() {
    if (grid.cutOff()) {
      engagement().ifPresent(work -> work.end("the other nodes gave it up"));
      rejoin(membership.known());
    } else {
      membership.elsewhere(grid.peers()).ifPresent(other -> rejoin(List.of(other)));
    }
    if (!grid.cutOff() && company != grid.peers().size() - 1) {
      company = grid.peers().size() - 1;
      log.accept("It is now " + company() + ".");
    }
  }

  private synchronized void rejoin(List<Address> others) {
    if (engagement().isEmpty() && !closed) {
      grid.close();
      grid = join(others);
    }
  }

  private String company() {
    return company == 0 ? "alone" : "with " + Numbers.count(company, "other node");
  }

  private Optional<Engagement> engagement() {
    return Optional.ofNullable(engagement).filter(work -> !work.ended.isDone());
  }

  private Optional<Engagement> workFor(UUID coordinator) {
    return engagement().filter(work -> work.coordinator.equals(coordinator));
  }

  private Wire.Reply answer(Grid on, UUID from, Wire.Request request) {
    Engagement work = workFor(from).orElse(null);
    try {
      if (request instanceof Wire.Claim(Job job)) {
        return claim(on, from, job);
      } else if (work == null) {
        return Wire.Reply.refuse("has given the run up. Run again");
      } else if (request instanceof Wire.Store(List<Wire.Piece> pieces)) {
        work.store(pieces);
      } else if (request instanceof Wire.Launch) {
        work.launch(setup.childMain());
      } else {
        work.end("the coordinator was done");
        work.ended.join();
      }
      return Wire.Reply.DONE;
    } catch (IOException e) {
      return Wire.Reply.refuse("cannot take its share: " + FileTrouble.of(e));
    }
  }

  private Wire.Reply claim(Grid on, UUID from, Job job) throws IOException {
    engagement().filter(Engagement::ending).ifPresent(work -> work.ended.join());
    synchronized (this) {
      Engagement other = engagement().orElse(null);
      if (other != null) {
        return Wire.Reply.refuse(
            "is busy with a run that began %s ago. Wait for that to end, or leave the node out"
                .formatted(Durations.format(other.age().truncatedTo(ChronoUnit.SECONDS))));
      } else if (closed) {
        return Wire.Reply.refuse("is shutting down");
      }
      Path folder = Files.createTempDirectory(home.resolve("runs"), "");
      Engagement work = new Engagement(on, from, job, cache, folder);
      engagement = work;
      List<String> missing = work.missing();
      log.accept(
          "A run began, with %s, %s of them new."
              .formatted(Numbers.count(job.files().size(), "file"), Numbers.count(missing.size())));
      var unused = work.ended.thenAccept(why -> log.accept("The run ended: " + why + "."));
      return new Wire.Reply(null, missing);
    }
  }

  /** Gives up any run, and leaves the cluster. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    rounds.shutdown();
    engagement()
        .ifPresent(
            work -> {
              work.end("it was shut down");
              work.ended.join();
            });
    grid.close();
  }
}
