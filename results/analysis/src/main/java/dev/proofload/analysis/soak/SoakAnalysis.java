package dev.proofload.analysis.soak;

import dev.proofload.Result;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.soak.SoakAnswer.ModuleStatus;
import dev.proofload.analysis.soak.TrendDetector.Period;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes a soak's findings from its history. It can answer at any point, and then continue. */
public final class SoakAnalysis implements Analysis {
  private final SoakSetup setup;
  private final SoakHistory history;
  private final SoakIncidents incidents = new SoakIncidents();
  private final List<Period> steadyPeriods = new ArrayList<>();
  private final Map<String, Long> runs = new HashMap<>();
  private final Map<String, Fact.Ended> outputs = new HashMap<>();
  private final Set<String> probesWithFullGc = new HashSet<>();
  private Fact.@Nullable Frozen frozen;
  private long failedRuns;
  private double phaseStart;
  private double end;
  private boolean ended;

  public SoakAnalysis(SoakSetup setup) {
    this.setup = setup;
    history = new SoakHistory(setup.runnable());
  }

  @Override
  public void accept(HistoryEntry entry) {
    if (entry instanceof PhaseOutline outline) {
      phaseStart = end;
      history.newPhase();
      steadyPeriods.add(longestSteadyPeriod(outline));
    } else if (entry instanceof Interval interval && frozen == null) {
      add(interval);
    }
    ended |= entry instanceof HistoryEntry.End;
  }

  /**
   * Under a rising load everything grows, so only the longest stage of constant load is analyzed.
   */
  private Period longestSteadyPeriod(PhaseOutline outline) {
    PhaseOutline.ScenarioOutline part = outline.scenarios().getFirst();
    Period longest = new Period(phaseStart, phaseStart);
    double from = phaseStart + part.warmup();
    for (PhaseOutline.StageOutline stage : part.stages()) {
      if (stage.from() == stage.to() && stage.seconds() > longest.until() - longest.from()) {
        longest = new Period(from, from + stage.seconds());
      }
      from += stage.seconds();
    }
    return longest;
  }

  private void add(Interval interval) {
    double at = phaseStart + interval.start();
    List<Fact> facts = new ArrayList<>();
    for (Event event : interval.events()) {
      Fact.in(event).ifPresent(facts::add);
      String probe = event.facts().getOrDefault(Event.PROBE, "");
      if (event.facts().containsKey(Event.COLLECTED)) {
        probesWithFullGc.add(probe);
      } else if (event.kind() == Event.Kind.RESTART) {
        incidents.restart(probe, event.sentence(), at, history.runningNow());
      }
    }
    history.add(interval, at, facts);
    end = at + interval.seconds();
    for (Fact fact : facts) {
      switch (fact) {
        case Fact.Began began -> runs.merge(began.module(), 1L, Long::sum);
        case Fact.Ended over -> {
          failedRuns += over.failed() ? 1 : 0;
          outputs.merge(over.module(), over, (a, b) -> a.failed() && !b.failed() ? a : b);
        }
        case Fact.Hang hang -> incidents.add(hang, phaseStart);
        case Fact.Memory alarm -> incidents.add(alarm, phaseStart);
        case Fact.Frozen freeze -> frozen = freeze;
      }
    }
  }

  @Override
  public SoakAnswer answer(Result measured) {
    TrendDetector detector = new TrendDetector(history, setup.runnable(), end);
    history.gauges.forEach(
        (name, series) -> {
          GaugeKey key = GaugeKey.parse(name).orElseThrow();
          boolean withGarbage =
              key.name().equals(GaugeKey.LIVE_HEAP)
                  && key.probe().startsWith("jmx:")
                  && !probesWithFullGc.contains(key.probe());
          detector.checkLeak(
              key, series, periodsToAnalyze(incidents.restartsOf(key.probe())), withGarbage);
        });
    history.latencies.forEach(
        (step, series) -> detector.checkDrift(step, series, periodsToAnalyze(List.of())));
    List<ModuleStatus> modules = setup.modules().stream().map(m -> status(m, measured)).toList();
    List<Finding> findings =
        Stream.of(
                incidents
                    .findings(!modules.isEmpty(), key -> responsibleModule(key, detector))
                    .stream(),
                detector.findings.stream(),
                modules.stream()
                    .filter(module -> !module.reliable() && module.failed() > module.hangs())
                    .map(module -> errors(module, measured)))
            .flatMap(some -> some)
            .sorted(Comparator.comparing(Finding::kind))
            .toList();
    long own = modules.isEmpty() ? measured.iterations().failed() + incidents.hangs() : failedRuns;
    Mttf mttf = Mttf.of(own + incidents.targetFailures(), Math.min(end, measured.seconds()));
    var outcome = new SoakVerdict(setup, findings, modules, detector.health, mttf, frozen, ended);
    return new SoakAnswer(
        outcome.applyTo(measured),
        findings,
        modules,
        List.copyOf(incidents.hangsWithStacks),
        List.copyOf(detector.health),
        mttf,
        setup,
        series());
  }

  /** The periods of constant load, split at restarts, each without its baseline. */
  private List<Period> periodsToAnalyze(List<Double> restarts) {
    List<Period> periods = new ArrayList<>();
    for (Period period : steadyPeriods) {
      double from = period.from();
      double last = Math.min(period.until(), end);
      for (double until : Stream.concat(restarts.stream(), Stream.of(last)).toList()) {
        if (until > from && until <= last) {
          double baseline = setup.baseline().toMillis() / 1e3;
          periods.add(new Period(from + (baseline > 0 ? baseline : (until - from) / 10), until));
          from = until;
        }
      }
    }
    return periods;
  }

  private static Optional<String> responsibleModule(GaugeKey key, TrendDetector detector) {
    return detector
        .owner(key)
        .or(
            () ->
                detector.findings.stream()
                    .filter(f -> f.growth() != null && f.growth().gauge().equals(key.key()))
                    .findFirst()
                    .map(Finding::module));
  }

  private ModuleStatus status(SoakSetup.Listed module, Result measured) {
    String name = module.name();
    Optional<Result.Step> step =
        measured.steps().stream().filter(s -> s.name().equals(name)).findFirst();
    long failed = step.map(Result.Step::failed).orElse(0L);
    return new ModuleStatus(
        name,
        module.skipped(),
        runs.getOrDefault(name, 0L),
        history.secondsRun(name),
        step.map(Result.Step::count).orElse(0L) - failed,
        failed,
        measured.counters().getOrDefault(Fact.warnings(name), 0L),
        incidents.hangsOf(name),
        Optional.ofNullable(outputs.get(name)).map(Fact.Ended::output).orElse(""));
  }

  private static Finding errors(ModuleStatus module, Result measured) {
    long all = module.passed() + module.failed();
    String commonest =
        measured.errors().stream()
            .filter(error -> error.step().equals(module.name()))
            .findFirst()
            .map(error -> ", most often with " + error.kind())
            .orElse("");
    String sentence =
        "'%s' failed %s of the time (%s of %s)%s, and must pass over 99%%."
            .formatted(
                module.name(),
                Numbers.percent((double) module.failed() / all),
                Numbers.count(module.failed()),
                Numbers.count(all),
                commonest);
    return new Finding(Finding.Kind.ERRORS, module.name(), sentence, null, null);
  }

  private SoakAnswer.Series series() {
    return new SoakAnswer.Series(
        history.values(history.time::min),
        end,
        means(history.gauges),
        means(history.meanInstances),
        history.values(history.steps::sum),
        history.values(history.failed::sum));
  }

  private Map<String, List<Double>> means(Map<String, BucketedSeries> seriess) {
    Map<String, List<Double>> means = new LinkedHashMap<>();
    seriess.forEach((name, series) -> means.put(name, history.values(series::mean)));
    return means;
  }
}
