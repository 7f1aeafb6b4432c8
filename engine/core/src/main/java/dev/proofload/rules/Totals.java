package dev.proofload.rules;

import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.TableResult;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.NodeMetrics;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The sum of intervals, without their warm-up. Its size does not grow with their number. */
public final class Totals {
  /** Above this utilisation, the generator limits the rate and the target does not. */
  private static final double SATURATION_THRESHOLD = 0.9;

  private static final int MAX_NOTES = 50;

  private final Window measured = new Window();
  private final Map<String, Samples> heldInWarmup = new HashMap<>();
  private final Map<String, Window> stages = new HashMap<>();
  private final Map<String, DoubleSummaryStatistics> gauges = new HashMap<>();
  private final Set<Event> events = new LinkedHashSet<>();
  private final TableTotals tables = new TableTotals();
  private final List<ScenarioPeriods> phases = new ArrayList<>(List.of(new ScenarioPeriods()));
  private final Map<String, GaugeTotals> probeGauges = new HashMap<>();
  private final Set<String> declaredSteps = new LinkedHashSet<>();
  final Map<String, Result.Node> nodes = new LinkedHashMap<>();
  final HangDetector hangs = new HangDetector();

  /** The seconds of each collection that a probe forced in the target. */
  final DoubleSummaryStatistics forcedGcs = new DoubleSummaryStatistics();

  private double busySeconds;
  private int users;
  private long lateWarmup;

  public void add(Interval interval) {
    double seconds = measured.seconds() + interval.measured();
    interval
        .windows()
        .forEach(
            (name, window) -> {
              if (!name.equals(Stage.WARMUP)) {
                measured.add(window);
                if (!name.isEmpty()) {
                  window(name).add(window);
                }
              }
            });
    // The windows of concurrent scenarios overlap, so their seconds cannot be summed.
    measured.coverSeconds(Math.rint(seconds * 1e9) / 1e9);
    tables.add(interval);
    phases.getLast().addMeasured(interval.measured());
    Window warmup = interval.windows().get(Stage.WARMUP);
    if (warmup != null && warmup.seconds() == 0) {
      lateWarmup += warmup.started().count();
    }
    if (warmup != null) {
      Window copy = new Window();
      copy.add(warmup); // Looking up a name in a window adds that name, and this window has other
      // readers.
      copy.scenarios().keySet().forEach(name -> heldInWarmup(name).add(copy.held(name)));
    }
    interval.events().forEach(this::add);
    users = Math.max(users, interval.users());
    if (measured.seconds() > 0) {
      interval.gauges().forEach((name, value) -> gauge(name).accept(value));
      probeGauges("").add(interval);
      interval
          .windows()
          .forEach(
              (name, window) -> {
                if (window.seconds() > 0 && !name.isEmpty()) {
                  probeGauges(name).add(interval);
                }
              });
      interval.nodes().forEach(node -> nodes.merge(node.name(), node, NodeMetrics::plus));
      hangs.add(interval, users);
      busySeconds +=
          interval.measured()
              * Math.max(
                  interval.gauges().getOrDefault(Interval.CPU, 0.0),
                  interval.gauges().getOrDefault(Interval.BUSY, 0.0));
    }
  }

  /** For how long each of the warm-up's scheduled iterations kept its user. */
  Samples heldInWarmup(String scenario) {
    return heldInWarmup.computeIfAbsent(scenario, name -> new Samples());
  }

  /** Begins a phase. */
  void beginPhase(PhaseOutline outline) {
    phases.add(new ScenarioPeriods());
    updateOutline(outline);
  }

  void updateOutline(PhaseOutline outline) {
    phases.getLast().update(outline);
  }

  /** The time over which a step's rate is taken: that of the scenarios which have the step. */
  double secondsOf(String step, String stage) {
    double idle = phases.stream().mapToDouble(phase -> phase.idleSeconds(step, stage)).sum();
    return Math.rint((window(stage).seconds() - idle) * 1e9) / 1e9;
  }

  private void addFacts(Map<String, String> facts) {
    phases.getLast().addFacts(facts);
    Optional.ofNullable(facts.get(Event.DECLARED)).ifPresent(declaredSteps::add);
    String collected = facts.get(Event.COLLECTED);
    if (collected != null && measured.seconds() > 0) {
      forcedGcs.accept(Double.parseDouble(collected));
    }
  }

  public void add(Event event) {
    switch (event.kind()) {
      case FACT -> addFacts(event.facts());
      case NOTE, RESTART -> {
        if (events.size() < MAX_NOTES) {
          events.add(Event.note(event.sentence()));
        }
      }
      default -> events.add(event);
    }
  }

  /** A stage by name, or all of the measured time for the empty name. */
  public Window window(String stage) {
    return stage.isEmpty() ? measured : stages.computeIfAbsent(stage, name -> new Window());
  }

  /** The probes' gauges in a stage, or in all of the measured time for the empty name. */
  GaugeTotals probeGauges(String stage) {
    return probeGauges.computeIfAbsent(stage, name -> new GaugeTotals());
  }

  /** The steps that a scenario said it can run, and that never ran in the measured time. */
  List<String> stepsNeverRun() {
    Set<String> ran = measured.steps().keySet();
    return declaredSteps.stream().filter(step -> !ran.contains(step)).toList();
  }

  boolean shareScenario(String step, String other) {
    return phases.getLast().shareScenario(step, other);
  }

  /** One fact, from each event of a kind that has it. */
  List<String> facts(Event.Kind kind, String fact) {
    return events.stream()
        .filter(event -> event.kind() == kind)
        .flatMap(event -> Stream.ofNullable(event.facts().get(fact)))
        .toList();
  }

  DoubleSummaryStatistics gauge(String name) {
    return gauges.computeIfAbsent(name, key -> new DoubleSummaryStatistics());
  }

  List<String> sentences(Event.Kind kind) {
    return events.stream().filter(event -> event.kind() == kind).map(Event::sentence).toList();
  }

  List<TableResult> tables() {
    return tables.results(measured);
  }

  /** The warm-up's iterations that ended in an interval after it. */
  long lateWarmup() {
    return lateWarmup;
  }

  boolean scheduled() {
    return measured.lag().count() > 0;
  }

  int users() {
    return users;
  }

  double paused() {
    return gauge(Interval.PAUSED).getSum();
  }

  double busy() {
    return measured.seconds() == 0 ? 0 : busySeconds / measured.seconds();
  }

  /**
   * A JVM spends its first seconds on JIT compilation, so only a longer run can show saturation.
   */
  boolean saturated() {
    return measured.seconds() >= 2 && busy() >= SATURATION_THRESHOLD;
  }
}
