package dev.proofload.report;

import dev.proofload.store.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lines over time or over a load, as the page's script draws them.
 *
 * @param unit {@code ms} for times, or what follows a number, such as {@code /s}
 * @param x seconds since the run began, or levels of load
 * @param across what follows a level, such as {@code /s}; empty for time
 * @param names of the places 0, 1, 2…, if x counts things such as releases
 */
public record Chart(
    String title,
    String unit,
    List<@Nullable Double> x,
    List<Line> lines,
    List<Mark> marks,
    String across,
    List<String> names) {
  public Chart(
      String title,
      String unit,
      List<@Nullable Double> x,
      List<Line> lines,
      List<Mark> marks,
      String across) {
    this(title, unit, x, lines, marks, across, List.of());
  }

  public Chart(
      String title, String unit, List<@Nullable Double> x, List<Line> lines, List<Mark> marks) {
    this(title, unit, x, lines, marks, "");
  }

  /**
   * One value, or null, for each x.
   *
   * @param color the name of a colour in the style sheet
   */
  public record Line(String label, String color, boolean dashed, List<@Nullable Double> y) {}

  /** A named stretch of time; shaded when it is outside the figures. */
  public record Mark(String label, double from, double to, boolean shaded) {}

  public String json() {
    return Json.MAPPER.writeValueAsString(this);
  }
}
