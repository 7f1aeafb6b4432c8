package dev.proofload.cluster;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunWriter;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * A real coordinator, from Ignite and TLS to the run folder, and a second process that sends it the
 * intervals of many nodes, in real time.
 */
public final class Merging implements NodeTransport {
  private static final int NODES = 500;
  private static final int STEPS = 50;
  private static final int WARM_SECONDS = 15;
  private static final int SECONDS = 25;

  /** Nodes differ, but making 500 intervals a second would take the sender's whole processor. */
  private static final int KINDS_OF_NODE = 5;

  private final Plan plan;
  private final IgniteGrid grid;
  private Listener listener;
  private long messages;
  private long bytes;

  private Merging(Plan plan, IgniteGrid grid) {
    this.plan = plan;
    this.grid = grid;
  }

  /** {@code size|send|merge FOLDER PORT RATE}, where the rate is each node's steps a second. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    ClusterKeys keys = ClusterKeys.in(folder.resolve("keys"));
    NodeAddress address = new NodeAddress("127.0.0.1", Integer.parseInt(args[2]));
    int rate = Integer.parseInt(args[3]);
    if (args[0].equals("size")) {
      System.out.printf(
          "%,d/s: %.0f KB/s with one step, %.0f KB/s with %d%n",
          rate,
          ClusterProtocol.write(second(rate, 1)).length / 1e3,
          ClusterProtocol.write(second(rate, STEPS)).length / 1e3,
          STEPS);
    } else if (args[0].equals("send")) {
      List<Window> windows =
          IntStream.range(0, KINDS_OF_NODE).mapToObj(i -> second(rate, STEPS)).toList();
      IgniteGrid grid = IgniteGrid.node(keys, address, List.of(), "", folder.resolve("sender"));
      grid.onMessage((from, go) -> send(grid, from, windows, rate));
      System.out.println("ready");
      System.in.read();
    } else {
      InetAddress here = InetAddress.getLoopbackAddress();
      merge(
          IgniteGrid.coordinator(keys, here, List.of(address), folder.resolve("own")),
          folder,
          rate);
    }
    Runtime.getRuntime().halt(0);
  }

  /** Under a schedule, which doubles the histograms. Medians run from 2 ms to 100 ms. */
  private static Window second(int rate, int steps) {
    Random random = new Random();
    Window window = new Window();
    window.coverSeconds(1);
    for (int i = 0; i < rate; i++) {
      int step = i % steps;
      long service = (long) (2e6 * (1 + step) * Math.exp(0.5 * random.nextGaussian()));
      long lag = (long) (5e4 * Math.exp(0.5 * random.nextGaussian()));
      window.step("step " + step, false).add(Outcomes.Status.OK, service + lag, service, service);
      window.started().add(Outcomes.Status.OK, service + lag, service, service);
      window.timer("http.first_byte").add(service);
      window.held("scenario").add(service);
      window.lag().add(lag);
    }
    return window;
  }

  private static void send(IgniteGrid grid, UUID to, List<Window> windows, int rate) {
    long start = System.nanoTime();
    for (int second = 0; second < SECONDS; second++) {
      List<byte[]> kinds = new ArrayList<>();
      for (Window window : windows) {
        Map<String, Double> gauges = Map.of(Interval.CPU, 0.5, Interval.HEAP_MB, 200.0);
        var interval = new Interval(second, 1, 1, 100, rate, Map.of("", window), gauges, List.of());
        kinds.add(
            ClusterProtocol.write(
                new ClusterProtocol.Reported(
                    new NodeMessage.Figures(interval, second == SECONDS - 1))));
      }
      for (long due = start + (second + 1) * 1_000_000_000L; System.nanoTime() < due; ) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      IntStream.range(0, NODES).forEach(node -> grid.send(to, kinds.get(node % KINDS_OF_NODE)));
    }
  }

  private static void merge(IgniteGrid grid, Path folder, int rate) {
    Load load = Load.rate(NODES, Duration.ofSeconds(SECONDS));
    Plan plan = Plan.of("scenario", () -> user -> {}, load);
    Merging fleet = new Merging(plan, grid);
    List<long[]> marks = new ArrayList<>();
    Result result =
        RunWriter.create(folder.resolve("run-" + rate), plan)
            .record(
                new Run(plan).on(fleet),
                new RunCharts()
                    .andThen(
                        entry -> {
                          if (entry instanceof Interval) {
                            var cpu = ProcessHandle.current().info().totalCpuDuration();
                            marks.add(new long[] {cpu.orElseThrow().toNanos(), System.nanoTime()});
                          }
                        }));
    if (result.total().count() != (long) NODES * rate * SECONDS) {
      throw new AssertionError("The coordinator counted " + result.total().count());
    }
    long[] from = marks.get(WARM_SECONDS - 1);
    long[] to = marks.getLast();
    double seconds = (SECONDS - WARM_SECONDS) * 1e9;
    System.out.printf(
        "%d nodes of %d steps, each at %,d/s: %.2f of a core, %.0f KB/s from each node,"
            + " %.2f s for each second's figures%n",
        NODES,
        STEPS,
        rate,
        (to[0] - from[0]) / seconds,
        fleet.bytes / 1e3 / fleet.messages,
        (to[1] - from[1]) / seconds);
  }

  @Override
  public List<String> names() {
    return IntStream.range(0, NODES).mapToObj(node -> "node-" + node + ":7400").toList();
  }

  @Override
  public void send(int node, CoordinatorMessage order) {
    if (order instanceof CoordinatorMessage.Open) {
      listener.onMessage(node, new NodeMessage.Ready(PhaseOutline.of(plan)));
    } else if (order instanceof CoordinatorMessage.Go && node == 0) {
      grid.send(grid.peers().getFirst().id(), ClusterProtocol.HEARTBEAT);
    } else if (order instanceof CoordinatorMessage.Dismiss) {
      listener.onMessage(node, new NodeMessage.Ended(List.of(), null));
    }
  }

  @Override
  public void listen(Listener listener) {
    this.listener = listener;
    grid.onMessage(
        (from, message) -> {
          bytes += message.length;
          var news =
              (ClusterProtocol.Reported)
                  ClusterProtocol.read(message, ClusterProtocol.Notification.class);
          listener.onMessage((int) (messages++ % NODES), news.report());
        });
  }
}
