package dev.proofload.engine;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Threads;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.distributed.NodeTransport;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.spi.Loop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Real members on virtual time. Each message takes 2 ms, and no two clocks agree. */
final class SimulatedNodes implements NodeTransport {
  static final int COORDINATOR = -1;
  private static final long DELAY = 2_000_000;

  private record Delivery(long at, int node, Runnable action) {}

  final List<CoordinatorMessage> orders = new ArrayList<>();
  final List<NodeMessage> reports = new ArrayList<>();
  private final Simulation sim;
  private final int size;
  private final List<NodeRunner> runners = new ArrayList<>();
  private final List<Integer> dead = new ArrayList<>();
  private final Queue<Delivery> network = new ArrayDeque<>();
  private final Thread deliveryThread;
  private Listener listener;
  private boolean closed;

  SimulatedNodes(Simulation sim, int size) {
    this.sim = sim;
    this.size = size;
    deliveryThread = sim.newThread(Threads.PLATFORM, this::deliver);
  }

  /** Each machine builds its own plan. */
  Result run(IntFunction<Plan> plans) {
    for (int i = 0; i < size; i++) {
      int node = i;
      NodeRunner runner =
          new NodeRunner(
              plans.apply(node),
              report -> {
                reports.add(report);
                post(node, () -> listener.onMessage(node, report));
              },
              new SkewedMachine(Duration.ofMinutes(7L * node - 5).toNanos()));
      runners.add(runner);
      sim.start("member", runner::serve);
    }
    deliveryThread.start();
    return sim.run(plans.apply(COORDINATOR), this);
  }

  /** Lets the members' and the network's threads end. */
  void close() {
    runners.forEach(NodeRunner::release);
    closed = true;
    LockSupport.unpark(deliveryThread);
  }

  /** The coordinator is told a little later, as by a failure detector. */
  void kill(int node) {
    dead.add(node);
    runners.get(node).release();
    sim.after(
        Duration.ofSeconds(2), () -> listener.onMessage(node, new NodeMessage.Lost("it died")));
  }

  @Override
  public List<String> names() {
    return IntStream.range(0, size).mapToObj(node -> "n" + node).toList();
  }

  @Override
  public void send(int node, CoordinatorMessage order) {
    orders.add(order);
    post(node, () -> runners.get(node).onMessage(order));
  }

  @Override
  public void listen(Listener listener) {
    this.listener = listener;
  }

  private void post(int node, Runnable action) {
    network.add(new Delivery(sim.now() + DELAY, node, action));
    LockSupport.unpark(deliveryThread);
  }

  private void deliver() {
    while (!closed) {
      if (network.isEmpty()) {
        LockSupport.park();
      } else if (network.element().at() > sim.now()) {
        sim.parkUntil(network.element().at());
      } else if (dead.contains(network.element().node())) {
        network.remove();
      } else {
        network.remove().action().run();
      }
    }
  }

  private final class SkewedMachine implements Machine {
    private final long ahead;

    SkewedMachine(long ahead) {
      this.ahead = ahead;
    }

    @Override
    public long now() {
      return sim.now() + ahead;
    }

    @Override
    public void parkUntil(long deadline) {
      sim.parkUntil(deadline == Long.MAX_VALUE ? deadline : deadline - ahead);
    }

    @Override
    public Thread newThread(Threads kind, Runnable task) {
      return sim.newThread(kind, task);
    }

    @Override
    public Loop openLoop() {
      return new Loop() {
        @Override
        public Thread newThread(Runnable task) {
          return sim.newThread(Threads.LOOP, task);
        }

        @Override
        public void parkUntil(long deadline) {
          SkewedMachine.this.parkUntil(deadline);
        }
      };
    }

    @Override
    public int processors() {
      return sim.processors();
    }

    @Override
    public long cpuNanos() {
      return sim.cpuNanos();
    }
  }
}
