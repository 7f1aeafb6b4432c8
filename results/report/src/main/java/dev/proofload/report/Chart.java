package dev.proofload.report;

import dev.proofload.store.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lines over time or over a load, as the page's script draws them. Charts with the same {@code
 * across} share a cursor and a zoom.
 *
 * @param unit {@code ms} for times, or what follows a number, such as {@code /s}
 * @param x seconds since the run began, levels of load, or places in {@code names}. In a row's
 *     detail it may be empty, for the x and marks of another chart of that table.
 * @param across what follows a level, such as {@code /s}; or {@link #PERCENTILE}; empty for time
 * @param names what to call x = 0, 1, 2 and so on, where they are not numbers
 * @param heat is drawn in place of lines
 */
public record Chart(
    String title,
    String unit,
    List<@Nullable Double> x,
    List<Line> lines,
    List<Mark> marks,
    String across,
    List<String> names,
    @Nullable Heat heat) {
  /** Across percents, with the same room for each further nine. */
  public static final String PERCENTILE = "percentile";

  /** Lines over time. */
  public Chart(
      String title, String unit, List<@Nullable Double> x, List<Line> lines, List<Mark> marks) {
    this(title, unit, x, lines, marks, "");
  }

  public Chart(
      String title,
      String unit,
      List<@Nullable Double> x,
      List<Line> lines,
      List<Mark> marks,
      String across) {
    this(title, unit, x, lines, marks, across, List.of(), null);
  }

  /**
   * One value, or null, for each x.
   *
   * @param color the name of a colour in the style sheet
   */
  public record Line(String label, String color, boolean dashed, List<@Nullable Double> y) {}

  /**
   * A named stretch of time; shaded when it is outside the figures. One with no length is an event.
   */
  public record Mark(String label, double from, double to, boolean shaded) {}

  /**
   * How many samples fell in each band of latency.
   *
   * @param edges the bands' limits in milliseconds, rising; one more than there are bands
   * @param counts by band, for the time up to each x
   */
  public record Heat(List<Double> edges, List<List<Long>> counts) {}

  public String json() {
    return Json.MAPPER.writeValueAsString(this);
  }
}
