package dev.proofload.engine;

import dev.proofload.Failure;
import dev.proofload.Feed;
import dev.proofload.Mix;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.engine.RandomCase.Call;
import dev.proofload.engine.RandomCase.Fault;
import dev.proofload.engine.RandomCase.Limit;
import dev.proofload.engine.RandomCase.Script;
import dev.proofload.engine.user.IterationCut;
import dev.proofload.metrics.Event;
import dev.proofload.spi.PhaseDirector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Runs a case against a server that has its fault, and logs all that the server sees. */
final class SimulatedServer {
  private static final Duration NEVER = Duration.ofHours(1);

  enum Reply {
    OK,
    ERROR,
    /** The client hung up first. */
    NONE
  }

  /** Times are the simulation's, in nanoseconds. */
  record Request(String step, long start, long end, Reply reply) {}

  /** The requests of one iteration. It has none if the feed had run out. */
  record Iteration(Script script, int node, int user, long start, List<Request> requests) {}

  /** What the server saw of one phase. */
  static final class Log {
    final List<Iteration> visits = new ArrayList<>();
    final Map<String, SortedSet<Integer>> users = new HashMap<>();
    final List<String> rows = new ArrayList<>();

    /** When the run was interrupted, and when the feed first had no row. */
    long stopped = Long.MAX_VALUE;

    long ranOut = Long.MAX_VALUE;
  }

  final List<Log> logs = new ArrayList<>(List.of(new Log()));
  private final Simulation sim = new Simulation();
  private final RandomCase given;
  private final SplittableRandom random;
  private long queueEnd;

  SimulatedServer(RandomCase given) {
    this.given = given;
    random = new SplittableRandom(given.seed());
  }

  Result run() {
    if (given.stopAfter().isPositive()) {
      sim.after(
          given.stopAfter(),
          () -> {
            logs.getLast().stopped = sim.now();
            sim.current().stop(new Event(Event.Kind.INTERRUPTED, "Stopped."));
          });
    }
    SimulatedNodes cluster = new SimulatedNodes(sim, given.nodes());
    try {
      return given.nodes() == 0 ? sim.run(plan(0)) : cluster.run(this::plan);
    } finally {
      cluster.close();
      sim.drain();
    }
  }

  private Plan plan(int node) {
    List<Plan.Part> parts =
        given.scripts().stream()
            .map(
                script ->
                    new Plan.Part(script.name(), () -> new Client(script, node), script.load()))
            .toList();
    Plan plan =
        Plan.of(parts.getFirst().scenario(), parts.getFirst().load())
            .parts(parts)
            .seed(given.seed())
            .grace(given.grace())
            .using(
                (PhaseDirector)
                    (whole, done) -> {
                      if (done.size() == logs.size()) {
                        logs.add(new Log());
                      }
                      return PhaseDirector.repeat(given.repeats()).next(whole, done);
                    });
    for (Limit limit : given.limits()) {
      plan = limit.aborts() ? plan.abortUnless(limit.toString()) : plan.require(limit.toString());
    }
    List<Map<String, String>> rows =
        IntStream.range(0, given.rows()).mapToObj(row -> Map.of("n", "" + row)).toList();
    return rows.isEmpty() ? plan : plan.feed("rows", Feed.of(rows, Feed.Order.ONCE));
  }

  private void serve(Call call, Log log, List<Request> requests) throws InterruptedException {
    long start = sim.now();
    long done = start + (long) (call.usual().toNanos() * random.nextDouble(0.9, 1));
    Reply reply = Reply.OK;
    Fault fault = given.fault();
    long from = log.visits.getFirst().start() + fault.from().toNanos();
    long until = log.visits.getFirst().start() + fault.until().toNanos();
    if (logs.indexOf(log) == fault.phase()
        && (fault.step().isEmpty() || fault.step().equals(call.step()))
        && done >= from
        && start < until) {
      switch (fault.trouble()) {
        case NONE -> {}
        case FREEZE -> done += until - Math.max(start, from);
        case SLOW_DOWN -> done += (long) (fault.size() * 1e9);
        case OVERLOAD -> {
          queueEnd = Math.max(queueEnd, start) + (long) (1e9 / fault.size());
          done += queueEnd - start;
        }
        case ERRORS -> reply = random.nextDouble() < fault.size() ? Reply.ERROR : Reply.OK;
        case SILENCE -> done += random.nextDouble() < fault.size() ? NEVER.toNanos() : 0;
      }
    }
    try {
      sim.sleep(Duration.ofNanos(done - start));
    } finally {
      requests.add(
          new Request(call.step(), start, sim.now(), sim.now() < done ? Reply.NONE : reply));
    }
    if (reply == Reply.ERROR) {
      throw new Failure("HTTP 500", "planted");
    }
  }

  /** One user. */
  private final class Client implements Scenario {
    private final Log log = logs.getLast();
    private final Script script;
    private final int node;
    private List<Request> requests = List.of();

    Client(Script script, int node) {
      this.script = script;
      this.node = node;
    }

    @Override
    public void start(User user) {
      log.users.computeIfAbsent(script.name(), name -> new TreeSet<>()).add(user.id());
    }

    @Override
    public void run(User user) throws Exception {
      requests = new ArrayList<>();
      log.visits.add(new Iteration(script, node, user.id(), sim.now(), requests));
      takeRow(user);
      Call first = script.calls().getFirst();
      Call last = script.calls().getLast();
      if (script.mix()) {
        Mix.of("to-" + first.step(), 3, same -> send(user, first))
            .and("to-" + last.step(), 1, same -> send(user, last))
            .run(user);
        return;
      }
      send(user, first);
      if (script.calls().size() > 1) {
        if (script.pause().isPositive()) {
          user.think(script.pause());
        }
        send(user, last);
      }
    }

    private void takeRow(User user) {
      try {
        if (given.rows() > 0) {
          log.rows.add(user.feed("rows").get("n"));
        }
      } catch (IterationCut e) {
        log.ranOut = Math.min(log.ranOut, sim.now());
        throw e;
      }
    }

    private void send(User user, Call call) throws InterruptedException {
      User.Action<InterruptedException> step =
          () -> user.step(call.step(), () -> serve(call, log, requests));
      if (script.timeout().isZero()) {
        step.run();
      } else {
        user.within(script.timeout(), step);
      }
    }
  }
}
