package dev.proofload.rules;

import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Verdict;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Summaries;
import dev.proofload.metrics.Window;
import dev.proofload.rules.VerdictEvaluator.Evaluation;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a run's history, live or from disk, into its result. Any thread may ask for the
 * result.
 */
public final class ResultAggregator implements Consumer<HistoryEntry> {
  private static final String KILLED = "The run was killed before it ended.";

  /** The target cannot tell the warm-up's requests from others. Above this share they matter. */
  private static final double MAX_WARMUP_OVERLAP = 0.05;

  private final List<Result> earlierPhases = new ArrayList<>();
  private final Totals run = new Totals();

  private @Nullable PhaseTotals phase;
  private boolean ended;

  @Override
  public synchronized void accept(HistoryEntry entry) {
    if (entry instanceof PhaseOutline next) {
      if (phase != null) {
        earlierPhases.add(phase(phase, true));
      }
      // A first phase's totals are the run's, so most runs add each interval once.
      phase = new PhaseTotals(next, phase == null ? run : new Totals());
      activeTotals().forEach(totals -> totals.beginPhase(next));
    } else if (entry instanceof HistoryEntry.LoadChanged(PhaseOutline steered) && phase != null) {
      phase.outline = steered;
      activeTotals().forEach(totals -> totals.updateOutline(steered));
    } else if (entry instanceof Interval interval) {
      activeTotals().forEach(totals -> totals.add(interval));
      Optional.ofNullable(phase).ifPresent(current -> current.add(interval));
    } else if (entry instanceof HistoryEntry.End(List<Event> events)) {
      activeTotals().forEach(totals -> events.forEach(totals::add));
      ended = true;
    }
  }

  private List<Totals> activeTotals() {
    return earlierPhases.isEmpty() || phase == null ? List.of(run) : List.of(run, phase.totals);
  }

  /** The phases so far, taking the latest as finished. */
  public synchronized List<Result> phases() {
    return phases(true);
  }

  private List<Result> phases(boolean finished) {
    return Stream.concat(
            earlierPhases.stream(), Stream.ofNullable(phase).map(last -> phase(last, finished)))
        .toList();
  }

  /**
   * The result of the whole run: the metrics of all phases together, and the worst phase's verdict.
   */
  public synchronized Result result() {
    List<Result> phases = phases(ended);
    if (phases.isEmpty()) {
      List<String> why =
          Stream.of(Event.Kind.FAULT, Event.Kind.INTERRUPTED)
              .flatMap(kind -> run.sentences(kind).stream())
              .toList();
      Evaluation nothing =
          new Evaluation(Verdict.INVALID, why.isEmpty() ? KILLED : why.getFirst(), List.of());
      return result(run, nothing, false, phases);
    }
    return result(run, WorstPhase.of(phases), phases.stream().allMatch(Result::complete), phases);
  }

  private static Result phase(PhaseTotals phase, boolean finished) {
    Totals totals = phase.totals;
    List<String> stops = finished ? totals.sentences(Event.Kind.INTERRUPTED) : List.of(KILLED);
    Evaluation evaluation = VerdictEvaluator.evaluate(phase, !stops.isEmpty());
    String early =
        stops.isEmpty() ? PlanCoverage.earlyEnd(phase.outline, totals) : stops.getFirst();
    String unfinished = evaluation.verdict() == Verdict.PASS ? PlanCoverage.unfinished(totals) : "";
    return result(
        totals,
        new Evaluation(
            evaluation.verdict(),
            (early + " " + evaluation.reason()).strip() + unfinished,
            evaluation.rules()),
        stops.isEmpty()
            && totals.sentences(Event.Kind.ABORTED).isEmpty()
            && !PlanCoverage.endedByFault(phase.outline, totals)
            && PlanCoverage.untested(phase.outline, totals).isEmpty()
            && totals.window("").seconds() > 0,
        List.of());
  }

  private static Result result(
      Totals totals, Evaluation evaluation, boolean complete, List<Result> phases) {
    Window window = totals.window("");
    double seconds = window.seconds();
    return new Result(
        Result.FORMAT,
        evaluation.verdict(),
        evaluation.reason(),
        complete,
        seconds,
        totals.users(),
        iterations(window),
        Summaries.step("total", false, window.total(), seconds),
        window.steps().entrySet().stream()
            .map(
                e ->
                    Summaries.step(
                        e.getKey(),
                        window.isGroup(e.getKey()),
                        e.getValue(),
                        totals.secondsOf(e.getKey(), "")))
            .toList(),
        window.errors().stream()
            .sorted(Comparator.comparingLong(ErrorCount::count).reversed())
            .toList(),
        evaluation.rules(),
        window.counters(),
        window.timers().entrySet().stream()
            .map(
                e ->
                    new Result.Timer(
                        e.getKey(), e.getValue().count(), Summaries.latency(e.getValue())))
            .toList(),
        Summaries.methods(window.methods()),
        window.statements().all(),
        totals.tables(),
        totals.probeGauges("").results(),
        new Result.Generator(
            Summaries.latency(window.lag()),
            totals.paused(),
            totals.gauge(Interval.STALLED).getSum(),
            totals.busy(),
            Math.max(0, totals.gauge(Interval.HEAP_MB).getMax()),
            totals.saturated(),
            List.copyOf(totals.nodes.values())),
        notes(totals, evaluation),
        phases);
  }

  private static Result.Iterations iterations(Window window) {
    Outcomes all = window.iterations();
    return new Result.Iterations(
        all.count() + window.cutThinking(),
        all.count() - all.failed(),
        all.failed() - all.cut() - all.missed(),
        all.cut() + window.cutThinking(),
        window.cutThinking(),
        all.missed(),
        all.rate(window.seconds()),
        Summaries.latency(all.latency()),
        Summaries.latency(all.service()));
  }

  private static List<String> notes(Totals totals, Evaluation evaluation) {
    List<String> notes = new ArrayList<>(totals.sentences(Event.Kind.FAULT));
    if (totals.saturated()) {
      notes.add(
          "The generator was the limit: it was %s busy, so the target may be able to do more."
              .formatted(Numbers.percent(totals.busy())));
    }
    Window window = totals.window("");
    boolean counted = !window.methods().all().isEmpty() || !window.statements().all().isEmpty();
    if (counted && totals.lateWarmup() > MAX_WARMUP_OVERLAP * window.started().count()) {
      notes.add(
          "%s of the warm-up ran on into the measured time, and added to the target's own counts."
              .formatted(Numbers.count(totals.lateWarmup(), "iteration")));
    }
    if (evaluation.verdict() == Verdict.PASS && !totals.scheduled() && totals.hangs.seconds() > 0) {
      notes.add(
          "For %s the users waited and no step succeeded. They sent nothing meanwhile, so the percentiles understate it."
              .formatted(Numbers.millis(totals.hangs.seconds() * 1000)));
    }
    StallCorrection stalls = new StallCorrection(totals, "", "");
    double stalledP99 = stalls.millis("p99");
    if (stalls.stalledMillis() >= 1000
        && stalledP99 > 2 * MetricValue.millis("p99", window.total().latency())
        && totals.hangs.seconds() == 0) {
      notes.add(
          "All users were stalled for %s and sent nothing meanwhile. Under a schedule p99 would be %s, and rules are held to that."
              .formatted(Numbers.millis(stalls.stalledMillis()), Numbers.millis(stalledP99)));
    }
    if (totals.forcedGcs.getCount() > 0) {
      notes.add(
          "A probe forced %s in the target, which held it up for at most %s each."
              .formatted(
                  Numbers.count(totals.forcedGcs.getCount(), "collection"),
                  Numbers.millis(totals.forcedGcs.getMax() * 1000)));
    }
    notes.addAll(totals.sentences(Event.Kind.NOTE));
    notes.removeIf(evaluation.reason()::contains);
    return List.copyOf(notes);
  }
}
