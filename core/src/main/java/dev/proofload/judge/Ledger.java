package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.Result.ErrorCount;
import dev.proofload.Result.Latency;
import dev.proofload.Verdict;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Window;
import dev.proofload.judge.Judge.Judgement;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up a run's history, live or from disk, into its result. Any thread may ask for it. */
public final class Ledger implements Consumer<Entry> {
  private static final String KILLED = "The run was killed before it ended.";

  /** The target cannot tell the warm-up's requests from others. Above this share they matter. */
  private static final double SPILL = 0.05;

  private final List<Result> earlier = new ArrayList<>();
  private final Totals run = new Totals();

  private @Nullable PhaseTotals phase;
  private boolean ended;

  @Override
  public synchronized void accept(Entry entry) {
    if (entry instanceof Outline next) {
      if (phase != null) {
        earlier.add(phase(phase, true));
      }
      // A first phase's totals are the run's, so most runs add each interval once.
      phase = new PhaseTotals(next, phase == null ? run : new Totals());
      open().forEach(totals -> totals.begin(next));
    } else if (entry instanceof Entry.Steered(Outline steered) && phase != null) {
      phase.outline = steered;
      open().forEach(totals -> totals.steer(steered));
    } else if (entry instanceof Interval interval) {
      open().forEach(totals -> totals.add(interval));
      Optional.ofNullable(phase).ifPresent(current -> current.add(interval));
    } else if (entry instanceof Entry.End(List<Event> events)) {
      open().forEach(totals -> events.forEach(totals::add));
      ended = true;
    }
  }

  private List<Totals> open() {
    return earlier.isEmpty() || phase == null ? List.of(run) : List.of(run, phase.totals);
  }

  /** The phases so far, taking the latest as finished. */
  public synchronized List<Result> phases() {
    return phases(true);
  }

  private List<Result> phases(boolean finished) {
    return Stream.concat(
            earlier.stream(), Stream.ofNullable(phase).map(last -> phase(last, finished)))
        .toList();
  }

  /** The whole run: the figures of all phases together, and the verdict of the worst. */
  public synchronized Result result() {
    List<Result> phases = phases(ended);
    if (phases.isEmpty()) {
      List<String> why =
          Stream.of(Event.Kind.FAULT, Event.Kind.INTERRUPTED)
              .flatMap(kind -> run.sentences(kind).stream())
              .toList();
      Judgement nothing =
          new Judgement(Verdict.INVALID, why.isEmpty() ? KILLED : why.getFirst(), List.of());
      return result(run, nothing, false, phases);
    }
    return result(run, WorstPhase.of(phases), phases.stream().allMatch(Result::complete), phases);
  }

  private static Result phase(PhaseTotals phase, boolean finished) {
    Totals totals = phase.totals;
    List<String> stops = finished ? totals.sentences(Event.Kind.INTERRUPTED) : List.of(KILLED);
    Judgement judgement = Judge.judge(phase, !stops.isEmpty());
    String early = stops.isEmpty() ? Coverage.earlyEnd(phase.outline, totals) : stops.getFirst();
    String unfinished = judgement.verdict() == Verdict.PASS ? Coverage.unfinished(totals) : "";
    return result(
        totals,
        new Judgement(
            judgement.verdict(),
            (early + " " + judgement.reason()).strip() + unfinished,
            judgement.rules()),
        stops.isEmpty()
            && totals.sentences(Event.Kind.ABORTED).isEmpty()
            && !Coverage.endedByFault(phase.outline, totals)
            && Coverage.untested(phase.outline, totals).isEmpty()
            && totals.window("").seconds() > 0,
        List.of());
  }

  private static Result result(
      Totals totals, Judgement judgement, boolean complete, List<Result> phases) {
    Window window = totals.window("");
    double seconds = window.seconds();
    return new Result(
        Result.FORMAT,
        judgement.verdict(),
        judgement.reason(),
        complete,
        seconds,
        totals.users(),
        iterations(window),
        Result.Step.of("total", false, window.total(), seconds),
        window.steps().entrySet().stream()
            .map(
                e ->
                    Result.Step.of(
                        e.getKey(),
                        window.isGroup(e.getKey()),
                        e.getValue(),
                        totals.secondsOf(e.getKey(), "")))
            .toList(),
        window.errors().stream()
            .sorted(Comparator.comparingLong(ErrorCount::count).reversed())
            .toList(),
        judgement.rules(),
        window.counters(),
        window.timers().entrySet().stream()
            .map(e -> new Result.Timer(e.getKey(), e.getValue().count(), Latency.of(e.getValue())))
            .toList(),
        Result.Method.of(window.methods()),
        window.statements().all(),
        totals.tables(),
        totals.probed("").results(),
        new Result.Generator(
            Latency.of(window.lag()),
            totals.paused(),
            totals.gauge(Interval.STALLED).getSum(),
            totals.busy(),
            Math.max(0, totals.gauge(Interval.HEAP_MB).getMax()),
            totals.saturated(),
            List.copyOf(totals.nodes.values())),
        notes(totals, judgement),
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
        Latency.of(all.latency()),
        Latency.of(all.service()));
  }

  private static List<String> notes(Totals totals, Judgement judgement) {
    List<String> notes = new ArrayList<>(totals.sentences(Event.Kind.FAULT));
    if (totals.saturated()) {
      notes.add(
          "The generator was the limit: it was %s busy, so the target may be able to do more."
              .formatted(Numbers.percent(totals.busy())));
    }
    Window window = totals.window("");
    boolean counted = !window.methods().all().isEmpty() || !window.statements().all().isEmpty();
    if (counted && totals.lateWarmup() > SPILL * window.started().count()) {
      notes.add(
          "%s of the warm-up ran on into the measured time, and added to the target's own counts."
              .formatted(Numbers.count(totals.lateWarmup(), "iteration")));
    }
    if (judgement.verdict() == Verdict.PASS && !totals.scheduled() && totals.hangs.seconds() > 0) {
      notes.add(
          "For %s the users waited and no step succeeded. They sent nothing meanwhile, so the percentiles understate it."
              .formatted(Numbers.millis(totals.hangs.seconds() * 1000)));
    }
    StallCorrection stalls = new StallCorrection(totals, "", "");
    double stalledP99 = stalls.millis("p99");
    if (stalls.stalledMillis() >= 1000
        && stalledP99 > 2 * Reading.millis("p99", window.total().latency())
        && totals.hangs.seconds() == 0) {
      notes.add(
          "All users were stalled for %s and sent nothing meanwhile. Under a schedule p99 would be %s, and rules are held to that."
              .formatted(Numbers.millis(stalls.stalledMillis()), Numbers.millis(stalledP99)));
    }
    if (totals.collections.getCount() > 0) {
      notes.add(
          "A probe forced %s in the target, which held it up for at most %s each."
              .formatted(
                  Numbers.count(totals.collections.getCount(), "collection"),
                  Numbers.millis(totals.collections.getMax() * 1000)));
    }
    notes.addAll(totals.sentences(Event.Kind.NOTE));
    notes.removeIf(judgement.reason()::contains);
    return List.copyOf(notes);
  }
}
