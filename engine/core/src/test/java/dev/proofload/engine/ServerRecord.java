package dev.proofload.engine;

import dev.proofload.Load;
import dev.proofload.Stage;
import dev.proofload.engine.RandomCase.Script;
import dev.proofload.engine.SimulatedServer.Iteration;
import dev.proofload.engine.SimulatedServer.Log;
import dev.proofload.engine.SimulatedServer.Reply;
import dev.proofload.engine.SimulatedServer.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * What happened in one phase, from the server's log and the plan alone. Times are milliseconds
 * since the phase began.
 */
final class ServerRecord {
  enum Outcome {
    OK,
    ERROR,
    TIMED_OUT,
    CUT,
    CUT_THINKING,
    MISSED
  }

  /** A request, or an iteration if {@code step} is empty. */
  record Work(Script script, String step, double due, double start, double end, Outcome outcome) {
    boolean failed() {
      return outcome != Outcome.OK && outcome != Outcome.CUT_THINKING;
    }
  }

  /** A stretch of time that includes its beginning. */
  record Period(double from, double until) {
    boolean holds(double time) {
      return from <= time && time < until;
    }

    double seconds() {
      return (until - from) / 1000;
    }
  }

  final List<Work> requests = new ArrayList<>();
  final List<Work> iterations = new ArrayList<>();

  /** When the run was interrupted or its feed ran out, which may be long after its end. */
  final double stopped;

  final double ranOut;

  /** Iterations that started although none was due. */
  int unasked;

  private final RandomCase given;
  private final Log log;
  private final Load timing;
  private final long origin;
  private final double cutAt;

  ServerRecord(RandomCase given, Log log) {
    this.given = given;
    this.log = log;
    Script first = given.scripts().getFirst();
    timing = first.load();
    origin =
        log.visits.stream()
            .filter(visit -> visit.script().equals(first))
            .mapToLong(visit -> visit.start() - Math.round(firstDue(first) * 1e6))
            .findFirst()
            .orElse(Math.min(log.stopped, log.ranOut));
    stopped = time(log.stopped);
    ranOut = time(log.ranOut);
    cutAt = period("").until() + given.grace().toMillis();
    given.scripts().forEach(this::read);
  }

  /** A stage, or all the measured time for an empty name. All scenarios share these. */
  Period period(String stage) {
    double from = timing.warmup().toMillis();
    for (Stage each : timing.stages()) {
      if (each.name().equals(stage)) {
        return new Period(from, from + each.duration().toMillis());
      }
      from += each.duration().toMillis();
    }
    return new Period(timing.warmup().toMillis(), from);
  }

  /** The end of the grace period in which no request ran, and which a run need not wait out. */
  double idleGrace() {
    return cutAt - requests.stream().mapToDouble(Work::end).reduce(period("").until(), Math::max);
  }

  private void read(Script script) {
    Map<Integer, Deque<Double>> queues = dueTimes(script);
    ToIntFunction<Iteration> queueOf =
        script.load() instanceof Load.Arrivals
            ? Iteration::node
            : visit -> log.users.get(script.name()).headSet(visit.user()).size();
    for (Iteration visit : log.visits) {
      if (visit.script().equals(script)) {
        double start = time(visit.start());
        Double due =
            queues.isEmpty()
                ? Double.valueOf(start)
                : queues.getOrDefault(queueOf.applyAsInt(visit), new ArrayDeque<>()).poll();
        if (due == null || due > start + 0.01) {
          unasked++;
        } else {
          read(visit, due);
        }
      }
    }
    for (Deque<Double> left : queues.values()) {
      left.forEach(due -> iterations.add(new Work(script, "", due, cutAt, cutAt, Outcome.MISSED)));
    }
  }

  private void read(Iteration visit, double due) {
    Script script = visit.script();
    List<Work> sent = new ArrayList<>();
    for (Request request : visit.requests()) {
      double start = time(request.start());
      double end = Math.min(time(request.end()), cutAt);
      Outcome outcome =
          end == cutAt
              ? Outcome.CUT
              : request.reply() == Reply.NONE
                  ? Outcome.TIMED_OUT
                  : request.reply() == Reply.OK ? Outcome.OK : Outcome.ERROR;
      if (start < cutAt) {
        sent.add(
            new Work(script, request.step(), sent.isEmpty() ? due : start, start, end, outcome));
      }
    }
    requests.addAll(sent);
    Outcome outcome = sent.isEmpty() ? Outcome.MISSED : sent.getLast().outcome();
    if (outcome == Outcome.OK && !script.mix() && sent.size() < script.calls().size()) {
      outcome = Outcome.CUT_THINKING;
    }
    double end = sent.isEmpty() ? cutAt : sent.getLast().end();
    iterations.add(new Work(script, "", due, time(visit.start()), end, outcome));
  }

  private double firstDue(Script script) {
    Load load = script.load();
    return dueTimes(script).values().stream()
        .mapToDouble(Deque::element)
        .min()
        .orElse(load.stages().getFirst().from() > 0 ? 0 : period("").from());
  }

  /** For each node of an open load, or each paced user. Empty if work starts when it is due. */
  private Map<Integer, Deque<Double>> dueTimes(Script script) {
    Map<Integer, Deque<Double>> queues = new HashMap<>();
    Period measured = period("");
    double firstLevel = script.load().stages().getFirst().from();
    if (script.load() instanceof Load.Arrivals load && !load.poisson()) {
      int n = (int) -Math.round(firstLevel * measured.from() / 1000);
      for (; n < arrivalsBy(load, measured.until()) - 1e-9; n++) {
        double due = n < 0 ? measured.from() + n * 1000 / firstLevel : timeOfArrival(load, n);
        int node = Math.floorMod(n, Math.max(1, given.nodes()));
        queues.computeIfAbsent(node, key -> new ArrayDeque<>()).add(due);
      }
    } else if (script.load() instanceof Load.Users load && script.scheduled()) {
      double pace = (double) load.pace().toMillis();
      for (int user = 0; user < load.cap(); user++) {
        for (double due = pace * user / load.cap(); due < measured.until(); due += pace) {
          double users =
              due < measured.from()
                  ? firstLevel * (due + 1e-6) / measured.from()
                  : (arrivalsBy(load, due + 0.01) - arrivalsBy(load, due)) * 1e5;
          if (users > user) {
            queues.computeIfAbsent(user, key -> new ArrayDeque<>()).add(due);
          }
        }
      }
    }
    return queues;
  }

  /** The area under the load's level, from the end of the warm-up. */
  private static double arrivalsBy(Load load, double time) {
    double left = (time - (double) load.warmup().toMillis()) / 1000;
    double area = 0;
    for (Stage stage : load.stages()) {
      double whole = stage.duration().toMillis() / 1000.0;
      double part = Math.clamp(left, 0, whole);
      area += part * (stage.from() + (stage.to() - stage.from()) * part / whole / 2);
      left -= whole;
    }
    return area;
  }

  private double timeOfArrival(Load load, int n) {
    double early = period("").from();
    double late = period("").until();
    while (late - early > 1e-5) {
      double middle = (early + late) / 2;
      if (arrivalsBy(load, middle) < n) {
        early = middle;
      } else {
        late = middle;
      }
    }
    return Math.rint(late * 1e4) / 1e4;
  }

  private double time(long nanos) {
    return nanos == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : (nanos - origin) / 1e6;
  }
}
