package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.text.Numbers;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one metric changed. {@code change}, {@code low} and {@code high} are fractions of the
 * reference's value, and null if that is 0.
 *
 * @param low with {@code high}, the change's confidence interval; null if there was no test
 * @param note why a change beyond the tolerance did not count, or why one within it is in doubt
 * @param harm the change, signed so that more is worse
 * @param decisive whether its verdict can be that of the whole comparison
 */
public record MetricChange(
    String figure,
    MetricUnit unit,
    ChangeVerdict verdict,
    double reference,
    double candidate,
    @Nullable Double change,
    @Nullable Double low,
    @Nullable Double high,
    String note,
    @JsonIgnore double harm,
    @JsonIgnore boolean decisive) {

  /** Within a verdict, the largest regression comes first, or else the smallest improvement. */
  static final Comparator<MetricChange> WORST_FIRST =
      Comparator.comparingInt(MetricChange::rank).thenComparingDouble(change -> -change.harm());

  /** Picks the metric that represents a step. An improvement ranks above no change. */
  static final Comparator<MetricChange> MOST_RELEVANT_FIRST =
      Comparator.comparing((MetricChange c) -> c.decisive() ? c.verdict() : ChangeVerdict.SAME)
          .thenComparing(MetricChange::verdict)
          .thenComparingDouble(c -> c.verdict() == ChangeVerdict.SAME ? 0 : -Math.abs(c.harm()));

  int rank() {
    return switch (verdict) {
      case SLOWER -> 0;
      case INCONCLUSIVE -> 1;
      case SAME, NEW -> 2;
      case FASTER, VANISHED -> 3;
    };
  }

  /** As in {@code +15%}, or {@code ×20} for a large rise. */
  public static String formatPercent(double share) {
    return share >= 2
        ? "×" + Numbers.format(share + 1)
        : Math.abs(share) < 0.0005
            ? "0%"
            : String.format(
                Locale.ROOT, Math.abs(share) < 0.2 ? "%+.1f%%" : "%+.0f%%", share * 100);
  }

  /** As in {@code +9.1% to +22%}; empty where there is none. */
  public String interval() {
    return low == null || high == null ? "" : formatPercent(low) + " to " + formatPercent(high);
  }

  /** As in {@code from 20 ms to 30 ms (+50%)}. */
  String describe() {
    return "from %s to %s".formatted(unit.format(reference), unit.format(candidate))
        + (change == null
            ? ""
            : " (" + formatPercent(change) + (low == null ? "" : ", interval " + interval()) + ")");
  }
}
