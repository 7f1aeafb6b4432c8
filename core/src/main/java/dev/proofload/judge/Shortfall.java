package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.ScenarioCounts;
import dev.proofload.figures.Window;
import dev.proofload.text.Numbers;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Finds a schedule that was not kept up with: too little got done, and the backlog still grew. */
final class Shortfall {
  private static final double ENOUGH = 0.9;

  /** Mean waits that differ by less than this are level. */
  private static final double GROWTH = 1.03;

  /** A shortfall, and whether the backlog grew even without the generator's own delays. */
  record Found(String sentence, boolean inTarget) {}

  /** A step's mean times in some intervals. */
  private static final class Mean {
    long count;
    double latency;
    double net;

    Mean plus(Outcomes step) {
      long more = step.latency().count();
      count += more;
      latency += (step.latency().mean() - latency) * more / count;
      net += (step.net().mean() - net) * more / count;
      return this;
    }
  }

  /** For each step, its last interval under load, and all intervals after that. */
  private final Map<String, Mean> atTheEnd = new HashMap<>();

  private final Map<String, Mean> afterwards = new HashMap<>();

  void add(Interval interval) {

    boolean underLoad =
        interval.windows().values().stream()
            .anyMatch(window -> window.seconds() >= interval.seconds() / 2);
    interval
        .merged()
        .steps()
        .forEach(
            (name, step) -> {
              if (step.latency().count() > 0 && underLoad) {
                atTheEnd.put(name, new Mean().plus(step));
              } else if (step.latency().count() > 0) {
                afterwards.computeIfAbsent(name, key -> new Mean()).plus(step);
              }
            });
  }

  /** {@code stopped} runs start no backlog, so what they missed is no sign of growth. */
  Optional<Found> find(Outline outline, Totals totals, boolean stopped) {
    Window window = totals.window("");
    Outcomes all = window.iterations();
    boolean abandoned = !stopped && all.cut() + all.missed() > 0;
    for (Outline.Part part : outline.scenarios()) {
      ScenarioCounts counts = window.scenarios().get(part.name());
      // One iteration in flight at the end is too little to go by.
      if (part.peakRate() > 0
          && counts != null
          && counts.served() + 1 < ENOUGH * counts.iterations()
          && (abandoned || grew(window, mean -> mean.latency))) {
        double seconds = totals.secondsOf(part.name(), "");
        boolean paused =
            counts.served() >= ENOUGH * counts.iterations() * (1 - totals.paused() / seconds)
                && totals.paused() > 0;
        return Optional.of(
            new Found(
                "%s of the %s asked for%s got done (%s), and the backlog was still growing"
                    .formatted(
                        Numbers.rate(counts.served() / seconds),
                        Numbers.rate(counts.iterations() / seconds),
                        outline.scenarios().size() > 1 ? " in '" + part.name() + "'" : "",
                        Numbers.percent((double) counts.served() / counts.iterations())),
                !paused && (abandoned || grew(window, mean -> mean.net))));
      }
    }
    return Optional.empty();
  }

  /** A step that first ended after the load was held back, unless all its runs were as slow. */
  private static boolean heldBack(Outcomes step, Window window) {
    double extraSeconds = (step.net().max() - step.service().min()) / 1e9;
    return extraSeconds > Math.max(1, window.seconds() / 2);
  }

  /** Whether a step that fell behind took longer after the load than at its end. */
  private boolean grew(Window window, ToDoubleFunction<Mean> time) {
    return window.steps().entrySet().stream()
        .anyMatch(
            step -> {
              Mean before = atTheEnd.get(step.getKey());
              Mean after = afterwards.get(step.getKey());
              return after != null
                  && step.getValue().completed() < 0.95 * step.getValue().count()
                  && (before == null
                      ? heldBack(step.getValue(), window)
                      : time.applyAsDouble(after) > GROWTH * time.applyAsDouble(before));
            });
  }
}
