package dev.proofload.analysis.compare;

import dev.proofload.Result.Method;
import dev.proofload.analysis.compare.Contention.Allowance;
import dev.proofload.analysis.compare.Contention.Statistic;
import dev.proofload.analysis.compare.MethodChange.Calls;
import dev.proofload.analysis.compare.Release.Run;
import dev.proofload.figures.MethodName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares methods by self time per iteration, which puts a cause before its callers and sees a
 * method that is called more often. Runs with no iterations are compared by the time of a call.
 */
final class MethodMeasures {
  private static final double FLOOR_MS = 0.01;

  /** A change must be this share of the time in all methods; a tenth will do if noise is known. */
  private static final double FLOOR_SHARE = 0.001;

  private record Timed(Run run, Method method) {
    double callsEach() {
      return (double) method.count() / run.iterations();
    }
  }

  private final Release reference;
  private final Release candidate;
  private final Map<MethodName, List<Timed>> before;
  private final Map<MethodName, List<Timed>> after;
  private final boolean self;
  private final boolean perIteration;
  private final double floor;

  /** Calls per iteration that differ by less than this share are taken to be the same. */
  private final double spill;

  private final Map<MethodName, Measure> measures = new LinkedHashMap<>();

  /** Runs that were not probed are left out. */
  MethodMeasures(Release allReference, Release allCandidate, Criteria criteria) {
    reference = probed(allReference);
    candidate = probed(allCandidate);
    boolean both = !reference.runs().isEmpty() && !candidate.runs().isEmpty();
    before = both ? byName(reference) : Map.of();
    after = both ? byName(candidate) : Map.of();
    List<Run> runs = Stream.concat(reference.runs().stream(), candidate.runs().stream()).toList();
    perIteration = runs.stream().allMatch(run -> run.iterations() > 0);
    spill = runs.stream().mapToDouble(Run::spill).max().orElse(0);
    self = runs.stream().allMatch(MethodMeasures::knowsSelfTime);
    double whole = before.values().stream().mapToDouble(calls -> load(calls, reference)).sum();
    Map<MethodName, Series> shared = new LinkedHashMap<>();
    after.keySet().stream()
        .filter(before::containsKey)
        .forEach(name -> shared.put(name, series(name)));
    boolean test = Series.allowsTest(runs.size());
    SharedNoise.Scatter scatter =
        SharedNoise.scatter(
            shared.values().stream().filter(s -> s.before() > 10 * FLOOR_MS).toList());
    floor =
        criteria.floorMs(
            Math.max(FLOOR_MS, FLOOR_SHARE * whole * (test || scatter.reach() > 0 ? 0.1 : 1)));
    var noise = SharedNoise.among(shared.values().stream().filter(this::isInEachRun).toList());
    shared.forEach(
        (name, series) -> {
          double calls = calls(after, name).stream().mapToLong(t -> t.method().count()).sum();
          double perCall = Math.max(FLOOR_MS, floor * candidate.runs().size() / calls);
          double least = perIteration ? floor : criteria.floorMs(perCall);
          measures.put(
              name,
              Measure.of(figure(), Unit.MS, series, least, false)
                  .given(
                      isInEachRun(series) ? noise.apply(series) : series.betweenRuns(),
                      !test && scatter.hides(series) ? List.of() : evidence(name))
                  .standingOut(scatter.singlesOut(series))
                  .allowing(contention(series, whole)));
        });
  }

  /** A method bears the waits for a processor by its share of the time in all methods. */
  private Allowance contention(Series series, double whole) {
    double ms = Math.min(series.before(), series.after());
    double share = whole > 0 ? Math.min(1, ms / whole) : 0;
    return Allowance.of(
        reference,
        candidate,
        run -> Contention.addedMs(run, Statistic.MEAN, ms, share, run.variation()));
  }

  List<Measure> measures() {
    return List.copyOf(measures.values());
  }

  /** Those that are slower come first, so that a large method's noise cannot hide a small one. */
  List<MethodChange> judge(Referee referee) {
    Set<MethodName> names = new LinkedHashSet<>(after.keySet());
    names.addAll(before.keySet());
    List<MethodChange> changes = names.stream().map(name -> change(name, referee)).toList();
    double net = changes.stream().mapToDouble(MethodChange::addedMs).sum();
    Function<MethodChange, Integer> rank =
        change -> {
          // A method that was only renamed or extracted adds nothing to the whole.
          boolean newCost =
              change.time().verdict() == Shift.NEW
                  && change.addedMs() > floor
                  && net > change.addedMs() / 2;
          return newCost ? 0 : Math.min(2, change.time().rank());
        };
    return changes.stream()
        .sorted(Comparator.comparing(rank).thenComparingDouble(change -> -change.addedMs()))
        .toList();
  }

  private MethodChange change(MethodName name, Referee referee) {
    List<Timed> was = calls(before, name);
    List<Timed> is = calls(after, name);
    Measure measure = measures.get(name);
    Change time;
    double added;
    if (measure == null) {
      Shift verdict = was.isEmpty() ? Shift.NEW : Shift.VANISHED;
      double from = alone(was, reference);
      double to = alone(is, candidate);
      time = new Change(figure(), Unit.MS, verdict, from, to, null, null, null, "", 0, false);
      added = load(is, candidate) - load(was, reference);
    } else {
      time = referee.judge(measure);
      added = (time.candidate() - time.reference()) * (perIteration ? 1 : perRun(is, candidate));
    }
    return new MethodChange(
        name.service(),
        name.method(),
        name.signature(),
        added,
        time,
        totals(was, reference),
        totals(is, candidate));
  }

  private String figure() {
    return (self ? "self time" : "time") + (perIteration ? " per iteration" : " per call");
  }

  private Series series(MethodName name) {
    List<Timed> was = calls(before, name);
    List<Timed> is = calls(after, name);
    double usual = callsEach(was, reference);
    boolean asOften = Math.abs(callsEach(is, candidate) / usual - 1) < spill;
    ToDoubleFunction<Timed> calls =
        timed -> !perIteration ? 1 : asOften ? usual : timed.callsEach();
    return Series.ofFactors(
        readings(was, reference, calls, asOften), readings(is, candidate, calls, asOften));
  }

  private double callsEach(List<Timed> calls, Release side) {
    return perIteration
        ? calls.stream().mapToDouble(Timed::callsEach).sum() / side.runs().size()
        : 1;
  }

  private boolean isInEachRun(Series series) {
    return series.reference().size() == reference.runs().size()
        && series.candidate().size() == candidate.runs().size();
  }

  /** The calls' spread includes the methods that they called, so a test leaves it out. */
  private List<Reading> readings(
      List<Timed> calls, Release side, ToDoubleFunction<Timed> each, boolean asOften) {
    List<Reading> readings = new ArrayList<>();
    for (Timed timed : calls) {
      Reading call = oneCall(timed.method());
      readings.add(new Reading(call.value() * each.applyAsDouble(timed), 0, call.samples()));
    }
    while (perIteration && !asOften && readings.size() < side.runs().size()) {
      readings.add(new Reading(0, 0, 0));
    }
    return readings;
  }

  /** Either a call takes longer, or there are more of them. */
  private List<Series> evidence(MethodName name) {
    Function<Function<Timed, Reading>, Series> series =
        read ->
            new Series(
                calls(before, name).stream().map(read).toList(),
                calls(after, name).stream().map(read).toList(),
                false);
    Series each = series.apply(timed -> oneCall(timed.method()));
    return perIteration
        ? List.of(each, series.apply(t -> Reading.ratio(t.method().count(), t.run().iterations())))
        : List.of(each);
  }

  private Reading oneCall(Method method) {
    Reading whole = Reading.mean(method.latencyMs(), method.count());
    return new Reading(time(method) / method.count(), whole.error(), method.count());
  }

  private double time(Method method) {
    return self ? method.selfMs() : method.latencyMs().mean() * method.count();
  }

  /** A method's time per iteration, or else per run. */
  private double load(List<Timed> calls, Release side) {
    return calls.stream()
            .mapToDouble(t -> time(t.method()) / (perIteration ? t.run().iterations() : 1))
            .sum()
        / side.runs().size();
  }

  private double alone(List<Timed> calls, Release side) {
    return load(calls, side) / (perIteration || calls.isEmpty() ? 1 : perRun(calls, side));
  }

  private static double perRun(List<Timed> calls, Release side) {
    return calls.stream().mapToDouble(t -> (double) t.method().count()).sum() / side.runs().size();
  }

  private @Nullable Calls totals(List<Timed> calls, Release side) {
    long iterations = perIteration ? side.runs().stream().mapToLong(Run::iterations).sum() : 0;
    return Calls.of(calls.stream().map(Timed::method).toList(), iterations);
  }

  /** A log of calls does not say which lay inside which, so its self times are 0 or the totals. */
  private static boolean knowsSelfTime(Run run) {
    return run.result().methods().stream()
        .anyMatch(m -> m.selfMs() > 0 && (run.iterations() > 0 || m.selfMs() != m.totalMs()));
  }

  private static List<Timed> calls(Map<MethodName, List<Timed>> side, MethodName name) {
    return side.getOrDefault(name, List.of());
  }

  private static Release probed(Release all) {
    return new Release(
        all.name(), all.runs().stream().filter(run -> !run.result().methods().isEmpty()).toList());
  }

  private static Map<MethodName, List<Timed>> byName(Release release) {
    Map<MethodName, List<Timed>> methods = new LinkedHashMap<>();
    for (Run run : release.runs()) {
      for (Method method : run.result().methods()) {
        methods.computeIfAbsent(method.name(), n -> new ArrayList<>()).add(new Timed(run, method));
      }
    }
    return methods;
  }
}
