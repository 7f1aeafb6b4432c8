package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.metrics.GaugeKey;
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
final class SoakIncidents {
  private static final int MAX_STACKS = 50;
  private static final int MAX_RESTARTS = 100;

  private record Restart(String sentence, double at, List<String> runningModules) {}

  private static final class Occurrences<T> {
    final T first;
    long count;

    Occurrences(T first) {
      this.first = first;
    }

    String describeRepeats() {
      return count == 1 ? "" : " It happened " + Numbers.count(count) + " times.";
    }
  }

  /** The first hangs, and each module's first, with times since the run began. */
  final List<Fact.Hang> hangsWithStacks = new ArrayList<>();

  private final Map<String, Occurrences<Fact.Hang>> hangs = new LinkedHashMap<>();
  private final Map<String, Occurrences<Fact.Memory>> alarms = new LinkedHashMap<>();
  private final Map<String, Occurrences<Restart>> restarts = new LinkedHashMap<>();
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
    if (count(hangs, hang.module(), timed) == 1 || hangsWithStacks.size() < MAX_STACKS) {
      hangsWithStacks.add(timed);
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
    if (count(restarts, probe, new Restart(sentence, at, beside)) <= MAX_RESTARTS) {
      restartTimes.computeIfAbsent(probe, key -> new ArrayList<>()).add(at);
    }
  }

  List<Double> restartsOf(String probe) {
    return restartTimes.getOrDefault(probe, List.of());
  }

  long hangsOf(String module) {
    return Optional.ofNullable(hangs.get(module)).map(counted -> counted.count).orElse(0L);
  }

  long hangs() {
    return hangs.values().stream().mapToLong(counted -> counted.count).sum();
  }

  /** Several probes may watch the same target, so this takes the highest count and not the sum. */
  long targetFailures() {
    return restarts.values().stream().mapToLong(counted -> counted.count).max().orElse(0)
        + alarms.values().stream().mapToLong(counted -> counted.count).max().orElse(0);
  }

  /** {@code blame} returns the module that caused a gauge's growth. */
  List<Finding> findings(boolean modular, Function<GaugeKey, Optional<String>> blame) {
    List<Finding> findings = new ArrayList<>();
    for (Occurrences<Restart> counted : restarts.values()) {
      Restart restart = counted.first;
      String sentence =
          "%s at %s%s.%s"
              .formatted(
                  restart.sentence().replaceFirst("\\.$", ""),
                  time(restart.at()),
                  describeConcurrent(restart.runningModules()),
                  counted.describeRepeats());
      findings.add(finding(Finding.Kind.RESTART, null, sentence, restart.at()));
    }
    for (Occurrences<Fact.Hang> counted : hangs.values()) {
      Fact.Hang hang = counted.first;
      String sentence =
          "'%s' hung at %s%s: %s.%s"
              .formatted(
                  hang.module(),
                  time(hang.at()),
                  describeConcurrent(hang.beside()),
                  hang.cause(),
                  counted.describeRepeats());
      findings.add(finding(Finding.Kind.HANG, modular ? hang.module() : null, sentence, hang.at()));
    }
    for (Occurrences<Fact.Memory> counted : alarms.values()) {
      Fact.Memory alarm = counted.first;
      GaugeKey key = GaugeKey.parse(alarm.gauge()).orElseThrow();
      Optional<String> module = blame.apply(key);
      String sentence =
          "Memory passed its limit of %s at %s%s: %s (%s) was %s%s.%s"
              .formatted(
                  key.format(alarm.limit()),
                  time(alarm.at()),
                  describeConcurrent(alarm.beside()),
                  key.label(),
                  key.probe(),
                  key.format(alarm.level()),
                  module.map(name -> ", because of '" + name + "'").orElse(""),
                  counted.describeRepeats());
      findings.add(finding(Finding.Kind.MEMORY, module.orElse(null), sentence, alarm.at()));
    }
    return findings;
  }

  private static Finding finding(
      Finding.Kind kind, @Nullable String module, String sentence, double at) {
    return new Finding(kind, module, sentence, at, null);
  }

  private static String describeConcurrent(List<String> modules) {
    return modules.isEmpty() ? "" : ", beside " + Text.list(modules);
  }

  private static <T> long count(Map<String, Occurrences<T>> counts, String key, T incident) {
    return ++counts.computeIfAbsent(key, k -> new Occurrences<>(incident)).count;
  }
}
