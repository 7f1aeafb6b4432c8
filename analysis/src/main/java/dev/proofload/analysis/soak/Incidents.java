package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.figures.GaugeKey;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The hangs, memory alarms and restarts of a soak: the first of each, and how many followed. */
final class Incidents {
  private static final int MOST_STACKS = 50;
  private static final int MOST_RESTARTS = 100;

  private record Restart(String sentence, double at, List<String> beside) {}

  private static final class Tally<T> {
    final T first;
    long count;

    Tally(T first) {
      this.first = first;
    }

    String again() {
      return count == 1 ? "" : " It happened " + Numbers.count(count) + " times.";
    }
  }

  /** The first hangs, and each module's first, with times since the run began. */
  final List<Fact.Hang> kept = new ArrayList<>();

  private final Map<String, Tally<Fact.Hang>> hangs = new LinkedHashMap<>();
  private final Map<String, Tally<Fact.Memory>> alarms = new LinkedHashMap<>();
  private final Map<String, Tally<Restart>> restarts = new LinkedHashMap<>();
  private final Map<String, List<Double>> restartTimes = new HashMap<>();

  void add(Fact.Hang hang, double phaseStart) {
    var timed =
        new Fact.Hang(
            hang.module(),
            phaseStart + hang.at(),
            hang.overran(),
            hang.cause(),
            hang.beside(),
            hang.stacks());
    if (count(hangs, hang.module(), timed) == 1 || kept.size() < MOST_STACKS) {
      kept.add(timed);
    }
  }

  void add(Fact.Memory alarm, double phaseStart) {
    count(
        alarms,
        alarm.gauge(),
        new Fact.Memory(
            alarm.gauge(), phaseStart + alarm.at(), alarm.level(), alarm.limit(), alarm.beside()));
  }

  void restart(String probe, String sentence, double at, List<String> beside) {
    if (count(restarts, probe, new Restart(sentence, at, beside)) <= MOST_RESTARTS) {
      restartTimes.computeIfAbsent(probe, key -> new ArrayList<>()).add(at);
    }
  }

  List<Double> restartsOf(String probe) {
    return restartTimes.getOrDefault(probe, List.of());
  }

  long hangsOf(String module) {
    return Optional.ofNullable(hangs.get(module)).map(tally -> tally.count).orElse(0L);
  }

  long hangs() {
    return hangs.values().stream().mapToLong(tally -> tally.count).sum();
  }

  /** Several probes may watch one target, so the one that saw the most stands for all. */
  long targetFailures() {
    return restarts.values().stream().mapToLong(tally -> tally.count).max().orElse(0)
        + alarms.values().stream().mapToLong(tally -> tally.count).max().orElse(0);
  }

  /** {@code blame} gives the module that a gauge's growth is down to. */
  List<Finding> findings(boolean modular, Function<GaugeKey, Optional<String>> blame) {
    List<Finding> findings = new ArrayList<>();
    for (Tally<Restart> tally : restarts.values()) {
      Restart restart = tally.first;
      String sentence =
          "%s at %s%s.%s"
              .formatted(
                  restart.sentence().replaceFirst("\\.$", ""),
                  time(restart.at()),
                  beside(restart.beside()),
                  tally.again());
      findings.add(finding(Finding.Kind.RESTART, null, sentence, restart.at()));
    }
    for (Tally<Fact.Hang> tally : hangs.values()) {
      Fact.Hang hang = tally.first;
      String sentence =
          "'%s' hung at %s%s: %s.%s"
              .formatted(
                  hang.module(),
                  time(hang.at()),
                  beside(hang.beside()),
                  hang.cause(),
                  tally.again());
      findings.add(finding(Finding.Kind.HANG, modular ? hang.module() : null, sentence, hang.at()));
    }
    for (Tally<Fact.Memory> tally : alarms.values()) {
      Fact.Memory alarm = tally.first;
      GaugeKey key = GaugeKey.parse(alarm.gauge()).orElseThrow();
      Optional<String> module = blame.apply(key);
      String sentence =
          "Memory passed its limit of %s at %s%s: %s (%s) was %s%s.%s"
              .formatted(
                  key.format(alarm.limit()),
                  time(alarm.at()),
                  beside(alarm.beside()),
                  key.label(),
                  key.probe(),
                  key.format(alarm.level()),
                  module.map(name -> ", because of '" + name + "'").orElse(""),
                  tally.again());
      findings.add(finding(Finding.Kind.MEMORY, module.orElse(null), sentence, alarm.at()));
    }
    return findings;
  }

  private static Finding finding(
      Finding.Kind kind, @Nullable String module, String sentence, double at) {
    return new Finding(kind, module, sentence, at, null);
  }

  private static String beside(List<String> modules) {
    return modules.isEmpty() ? "" : ", beside " + Text.list(modules);
  }

  private static <T> long count(Map<String, Tally<T>> tallies, String key, T incident) {
    return ++tallies.computeIfAbsent(key, k -> new Tally<>(incident)).count;
  }
}
