package dev.proofload.soak;

import dev.proofload.Probe;
import dev.proofload.Reading;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.spi.ProbeReading;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The soak's own probe. It reads the commands' gauges, and checks for the memory limit and for hung
 * users.
 */
final class SoakMonitor implements Probe {
  private static final String NAME = "module";

  /** An alarm can fire again only after the level has dropped below this fraction of its limit. */
  private static final double REARM_SHARE = 0.9;

  private final Soak soak;
  private volatile @Nullable SoakState state;

  SoakMonitor(Soak soak) {
    this.soak = soak;
  }

  /** The shared state of the phase that a user belongs to. */
  SoakState state(User user) {
    SoakState shared = user.shared("the soak's board", () -> new SoakState(soak, user));
    if (user.id() == 0) {
      shared.hasFirstUser = true;
    }
    state = shared;
    return shared;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Place place() {
    return Place.EACH_NODE_HIGHEST;
  }

  @Override
  public Sampler open() {
    Set<String> activeAlarms = new HashSet<>();
    return into -> {
      SoakState current = state;
      if (current != null && !current.frozen()) {
        readCommands(current, into);
        checkProbes(current, activeAlarms);
        current.monitored.forEach(user -> user.checkForHang(current));
      }
    };
  }

  /** If several instances of a module are running, the oldest one's gauges are recorded. */
  private void readCommands(SoakState current, Reading into) {
    Set<String> seen = new HashSet<>();
    for (ModuleRun moduleRun : current.moduleRuns()) {
      ProbeReading own = moduleRun.command == null ? new ProbeReading() : moduleRun.command.read();
      String prefix = Fact.gaugesOf(moduleRun.name());
      if (!own.gauges().isEmpty() && seen.add(moduleRun.name())) {
        own.gauges().forEach((name, value) -> into.gauge(prefix + name, value));
      }
      Map<String, Double> gauges = new HashMap<>();
      own.gauges().forEach((name, value) -> gauges.put(new GaugeKey(NAME, name).key(), value));
      GaugeKey memory = new GaugeKey(NAME, GaugeKey.MEMORY);
      double level = gauges.getOrDefault(memory.key(), 0.0);
      double limit = soak.memoryLimit.of(memory, gauges);
      if (level > limit && moduleRun.command != null && moduleRun.command.firstAlarm()) {
        String gauge = new GaugeKey(NAME, prefix + GaugeKey.MEMORY).key();
        alarm(current, gauge, level, limit, moduleRun);
      }
    }
  }

  private void checkProbes(SoakState current, Set<String> activeAlarms) {
    Map<String, Double> gauges = current.supervision.gauges();
    gauges.forEach(
        (name, level) -> {
          double limit =
              GaugeKey.parse(name)
                  .filter(key -> !key.probe().equals(NAME))
                  .map(key -> soak.memoryLimit.of(key, gauges))
                  .orElse(Double.NaN);
          if (level < REARM_SHARE * limit) {
            activeAlarms.remove(name);
          } else if (level > limit && activeAlarms.add(name)) {
            alarm(current, name, level, limit, null);
          }
        });
  }

  /**
   * Raises a memory alarm. If {@code culprit} is null, any running module may hold the memory, so
   * all are ended.
   */
  private static void alarm(
      SoakState current, String gauge, double level, double limit, @Nullable ModuleRun culprit) {
    // Every node sees the target's gauges, so only one of them reports the alarm.
    if (current.hasFirstUser
        || culprit != null
        || GaugeKey.probeOf(gauge).equals(SoakPlanBuilder.SELF)) {
      current.addFact(
          new Fact.Memory(gauge, current.time(), level, limit, current.modulesBeside(culprit)));
    }
    current.freezeIfAsked("memory passed its limit", culprit);
    if (!current.frozen()) {
      (culprit == null ? current.moduleRuns() : List.of(culprit)).forEach(ModuleRun::endNow);
    }
  }
}
