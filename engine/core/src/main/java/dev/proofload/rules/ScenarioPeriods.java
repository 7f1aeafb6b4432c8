package dev.proofload.rules;

import dev.proofload.metrics.Event;
import dev.proofload.metrics.PhaseOutline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * For how long each step's scenarios were measured, in a phase with several concurrent scenarios.
 */
final class ScenarioPeriods {
  private record Period(double from, double until) {}

  private final Map<String, Set<Integer>> owners = new HashMap<>();
  private final Map<Integer, Double> finished = new HashMap<>();
  private List<PhaseOutline.ScenarioOutline> parts = List.of();
  private double measured;

  void update(PhaseOutline outline) {
    parts = outline.scenarios();
    for (int i = 0; i < parts.size(); i++) {
      addOwner(parts.get(i).name(), i); // An iteration with no step is a step of that name.
    }
  }

  void addMeasured(double seconds) {
    measured += seconds;
  }

  void addFacts(Map<String, String> facts) {
    String scenario = facts.get(Event.SCENARIO);
    String step = facts.get(Event.STEP);
    String at = facts.get(Event.FINISHED);
    if (scenario != null && step != null) {
      addOwner(step, Integer.parseInt(scenario));
    } else if (scenario != null && at != null) {
      finished.merge(Integer.valueOf(scenario), Double.valueOf(at), Math::max);
    }
  }

  /** The part of a stage (or, for no name, of the measured time) in which a step could not run. */
  double idleSeconds(String step, String stage) {
    Set<Integer> own = owners.get(step);
    if (parts.size() < 2 || own == null) {
      return 0;
    }
    List<Period> all = new ArrayList<>();
    List<Period> active = new ArrayList<>();
    double end =
        measured + parts.stream().mapToDouble(PhaseOutline.ScenarioOutline::warmup).min().orElse(0);
    for (int i = 0; i < parts.size(); i++) {
      double from = parts.get(i).warmup();
      for (PhaseOutline.StageOutline each : parts.get(i).stages()) {
        double until = Math.min(from + each.seconds(), end);
        if (stage.isEmpty() || stage.equals(each.name())) {
          all.add(new Period(from, until));
          if (own.contains(i)) {
            active.add(new Period(from, Math.min(until, finished.getOrDefault(i, until))));
          }
        }
        from += each.seconds();
      }
    }
    return active.isEmpty() ? 0 : (stage.isEmpty() ? measured : length(all)) - length(active);
  }

  /** Whether two steps belong to one scenario, as far as is known. */
  boolean shareScenario(String step, String other) {
    Set<Integer> own = owners.get(step);
    Set<Integer> others = owners.get(other);
    return parts.size() < 2 || own == null || others == null || !Collections.disjoint(own, others);
  }

  private void addOwner(String step, int scenario) {
    owners.computeIfAbsent(step, name -> new HashSet<>()).add(scenario);
  }

  private static double length(List<Period> spans) {
    spans.sort(Comparator.comparingDouble(Period::from));
    double length = 0;
    double reached = 0;
    for (Period span : spans) {
      length += Math.max(0, span.until() - Math.max(span.from(), reached));
      reached = Math.max(reached, span.until());
    }
    return length;
  }
}
