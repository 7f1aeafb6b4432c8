package dev.proofload.report;

import dev.proofload.store.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chart over time or over load, as the page's script draws it. Charts with the same {@code
 * across} share a cursor and a zoom.
 *
 * @param unit {@code ms} for times, or the suffix of a y value, such as {@code /s}
 * @param x seconds since the run began, levels of load, or indices into {@code names}. In a row's
 *     detail it may be empty, to reuse the x and marks of another chart in that table.
 * @param across the suffix of an x value, such as {@code /s}; or {@link #PERCENTILE}; empty for
 *     time
 * @param names the labels of x = 0, 1, 2 and so on, if the axis is not numeric
 * @param heat a heat map, drawn in place of lines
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
  /** An x axis of percentiles, on which 90, 99, 99.9 and so on are evenly spaced. */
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
   * A labelled time range, shaded if it is excluded from the metrics. One of zero length marks an
   * event.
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
