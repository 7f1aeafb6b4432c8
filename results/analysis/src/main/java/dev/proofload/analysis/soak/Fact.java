package dev.proofload.analysis.soak;

import dev.proofload.metrics.Event;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.store.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An event that a soak writes into the history for the analysis. Times are seconds since the phase
 * began.
 */
public sealed interface Fact {
  /** A module started in one of the concurrent slots. */
  record Began(String module, int slot, double at) implements Fact {}

  /**
   * The module in a slot finished.
   *
   * @param output the end of what a command printed, in its last failed pass if it had one
   */
  record Ended(String module, int slot, double at, boolean failed, String output) implements Fact {}

  /**
   * A module overran its time.
   *
   * @param cause what it was doing, to follow its name in a sentence
   * @param beside the modules that were running then
   */
  record Hang(
      String module, double at, double overran, String cause, List<String> beside, String stacks)
      implements Fact {}

  /** A gauge passed the memory limit. */
  record Memory(String gauge, double at, double level, double limit, List<String> beside)
      implements Fact {}

  /** The soak was frozen, so that a debugger can be attached. */
  record Frozen(double at, String advice) implements Fact {}

  double at();

  /** The counter of a module's warnings. */
  static String warnings(String module) {
    return module + " warnings";
  }

  /** The prefix of the names of a command module's gauges. */
  static String gaugesOf(String module) {
    return module + ": ";
  }

  /** The command module whose own gauge this is. */
  static Optional<String> moduleOf(GaugeKey key, List<String> modules) {
    return modules.stream()
        .filter(module -> key.name().startsWith(gaugesOf(module)))
        .max(Comparator.comparingInt(String::length));
  }

  default Event event() {
    return new Event(
        Event.Kind.FACT,
        "",
        Map.of("soak", getClass().getSimpleName(), "data", Json.MAPPER.writeValueAsString(this)));
  }

  static Optional<Fact> in(Event event) {
    for (Class<?> type : Fact.class.getPermittedSubclasses()) {
      if (type.getSimpleName().equals(event.facts().get("soak"))) {
        return Optional.of((Fact) Json.MAPPER.readValue(event.facts().get("data"), type));
      }
    }
    return Optional.empty();
  }
}
