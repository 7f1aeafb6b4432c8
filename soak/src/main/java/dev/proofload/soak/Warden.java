package dev.proofload.soak;

import dev.proofload.Probe;
import dev.proofload.User;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Reading;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A soak's own probe: it reads the commands' gauges, and looks for full memory and stuck users. */
final class Warden implements Probe {
  private static final String NAME = "module";

  /** An alarm sounds again only once the level has been this far below its limit. */
  private static final double REARM = 0.9;

  private final Soak soak;
  private volatile @Nullable Board board;

  Warden(Soak soak) {
    this.soak = soak;
  }

  /** The board of the phase that a user belongs to. */
  Board board(User user) {
    Board shared = user.shared("the soak's board", () -> new Board(soak, user));
    if (user.id() == 0) {
      shared.first = true;
    }
    board = shared;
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
    Set<String> sounding = new HashSet<>();
    return into -> {
      Board current = board;
      if (current != null && !current.frozen()) {
        readCommands(current, into);
        checkProbes(current, sounding);
        current.watched.forEach(user -> user.check(current));
      }
    };
  }

  /** Of a module that runs beside itself, the oldest instance stands for it. */
  private void readCommands(Board current, Reading into) {
    Set<String> seen = new HashSet<>();
    for (Stint stint : current.stints()) {
      Reading own = stint.command == null ? new Reading() : stint.command.read();
      String prefix = Fact.gaugesOf(stint.name());
      if (!own.gauges().isEmpty() && seen.add(stint.name())) {
        own.gauges().forEach((name, value) -> into.gauge(prefix + name, value));
      }
      Map<String, Double> gauges = new HashMap<>();
      own.gauges().forEach((name, value) -> gauges.put(new GaugeKey(NAME, name).key(), value));
      GaugeKey memory = new GaugeKey(NAME, GaugeKey.MEMORY);
      double level = gauges.getOrDefault(memory.key(), 0.0);
      double limit = soak.memoryLimit.of(memory, gauges);
      if (level > limit && stint.command != null && stint.command.firstAlarm()) {
        String gauge = new GaugeKey(NAME, prefix + GaugeKey.MEMORY).key();
        alarm(current, gauge, level, limit, stint);
      }
    }
  }

  private void checkProbes(Board current, Set<String> sounding) {
    Map<String, Double> gauges = current.engine.gauges();
    gauges.forEach(
        (name, level) -> {
          double limit =
              GaugeKey.parse(name)
                  .filter(key -> !key.probe().equals(NAME))
                  .map(key -> soak.memoryLimit.of(key, gauges))
                  .orElse(Double.NaN);
          if (level < REARM * limit) {
            sounding.remove(name);
          } else if (level > limit && sounding.add(name)) {
            alarm(current, name, level, limit, null);
          }
        });
  }

  /** With no culprit, any of the modules that are running may hold the memory. */
  private static void alarm(
      Board current, String gauge, double level, double limit, @Nullable Stint culprit) {
    // Every node sees the target's gauges, and one is enough to say so.
    if (current.first || culprit != null || GaugeKey.probeOf(gauge).equals(Assembly.SELF)) {
      current.tell(new Fact.Memory(gauge, current.time(), level, limit, current.beside(culprit)));
    }
    current.freezeIfAsked("memory passed its limit", culprit);
    if (!current.frozen()) {
      (culprit == null ? current.stints() : List.of(culprit)).forEach(Stint::endNow);
    }
  }
}
