package dev.proofload.analysis.soak;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.metrics.GaugeKey;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that went wrong in a soak.
 *
 * @param module null when the data cannot tell
 * @param at seconds into the run, when it happened or began
 */
public record Finding(
    Kind kind,
    @Nullable String module,
    String sentence,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double at,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Rise growth) {

  /** In the order in which findings are reported. */
  public enum Kind {
    RESTART,
    HANG,
    LEAK,
    MEMORY,
    ERRORS,
    DRIFT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The fitted line of a leak or a drift, in its gauge's unit or in milliseconds.
   *
   * @param level its value at {@code until} seconds into the run
   * @param exhaustedInHours from then on; null where no limit is known
   */
  public record Rise(
      String gauge, double perHour, double until, double level, @Nullable Double exhaustedInHours) {
    String amount() {
      return hourly(GaugeKey.parse(gauge).orElseThrow(), perHour);
    }
  }

  /** As in {@code 40 MB of memory an hour}. */
  static String hourly(GaugeKey key, double perHour) {
    String what =
        key.name().equals(GaugeKey.LIVE_HEAP) ? "heap" : key.label().replaceFirst(".*: ", "");
    return key.format(perHour) + (key.unit().isEmpty() ? " " : " of ") + what + " an hour";
  }

  /** Formats seconds compactly: {@code 42s}, {@code 3h 20m}, {@code 12d}. */
  public static String time(double seconds) {
    long whole = Math.round(seconds);
    if (seconds < 10) {
      return String.format(Locale.ROOT, "%.1fs", seconds).replace(".0s", "s");
    } else if (whole < 3600) {
      return whole < 60 ? whole + "s" : pair(whole / 60, "m", whole % 60, "s");
    }
    long hours = whole / 3600;
    return hours < 72
        ? pair(hours, "h", whole / 60 % 60, "m")
        : pair(hours / 24, "d", hours < 240 ? hours % 24 : 0, "h");
  }

  private static String pair(long large, String largeUnit, long small, String smallUnit) {
    return large + largeUnit + (small == 0 ? "" : " " + small + smallUnit);
  }
}
