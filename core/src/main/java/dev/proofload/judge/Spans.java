package dev.proofload.judge;

import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How long each step's own scenarios were measured, in a phase that has several side by side. */
final class Spans {
  private record Span(double from, double until) {}

  private final Map<String, Set<Integer>> owners = new HashMap<>();
  private final Map<Integer, Double> finished = new HashMap<>();
  private List<Outline.Part> parts = List.of();
  private double measured;

  void follow(Outline outline) {
    parts = outline.scenarios();
    for (int i = 0; i < parts.size(); i++) {
      own(parts.get(i).name(), i); // An iteration with no step is a step of that name.
    }
  }

  void pass(double seconds) {
    measured += seconds;
  }

  void learn(Map<String, String> facts) {
    String scenario = facts.get(Event.SCENARIO);
    String step = facts.get(Event.STEP);
    String at = facts.get(Event.FINISHED);
    if (scenario != null && step != null) {
      own(step, Integer.parseInt(scenario));
    } else if (scenario != null && at != null) {
      finished.merge(Integer.valueOf(scenario), Double.valueOf(at), Math::max);
    }
  }

  /** The part of a stage (or, for no name, of the measured time) in which a step could not run. */
  double idle(String step, String stage) {
    Set<Integer> own = owners.get(step);
    if (parts.size() < 2 || own == null) {
      return 0;
    }
    List<Span> all = new ArrayList<>();
    List<Span> active = new ArrayList<>();
    double end = measured + parts.stream().mapToDouble(Outline.Part::warmup).min().orElse(0);
    for (int i = 0; i < parts.size(); i++) {
      double from = parts.get(i).warmup();
      for (Outline.Span each : parts.get(i).stages()) {
        double until = Math.min(from + each.seconds(), end);
        if (stage.isEmpty() || stage.equals(each.name())) {
          all.add(new Span(from, until));
          if (own.contains(i)) {
            active.add(new Span(from, Math.min(until, finished.getOrDefault(i, until))));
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

  private void own(String step, int scenario) {
    owners.computeIfAbsent(step, name -> new HashSet<>()).add(scenario);
  }

  private static double length(List<Span> spans) {
    spans.sort(Comparator.comparingDouble(Span::from));
    double length = 0;
    double reached = 0;
    for (Span span : spans) {
      length += Math.max(0, span.until() - Math.max(span.from(), reached));
      reached = Math.max(reached, span.until());
    }
    return length;
  }
}
