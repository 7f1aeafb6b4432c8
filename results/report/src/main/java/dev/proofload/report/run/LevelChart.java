package dev.proofload.report.run;

import dev.proofload.report.Chart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plots metrics against the level of load. Each line can have its own levels. */
final class LevelChart {
  /** A line's values by level. A dashed one is a model or a reference, and has no dots. */
  record Series(String label, String color, boolean dashed, Map<Double, Double> values) {}

  private LevelChart() {}

  /** No chart, if there is nothing to draw. */
  static List<Chart> of(String title, String unit, String across, List<Series> all) {
    TreeSet<Double> levels = new TreeSet<>();
    all.forEach(series -> levels.addAll(series.values().keySet()));
    List<Chart.Line> lines = new ArrayList<>();
    for (Series series : all) {
      List<@Nullable Double> y = new ArrayList<>();
      levels.forEach(level -> y.add(series.values().get(level)));
      if (!series.values().isEmpty()) {
        lines.add(new Chart.Line(series.label(), series.color(), series.dashed(), y));
      }
    }
    List<@Nullable Double> x = new ArrayList<>(levels);
    return lines.isEmpty()
        ? List.of()
        : List.of(new Chart(title, unit, x, lines, List.of(), across));
  }
}
