package dev.proofload.analysis.compare;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.text.Numbers;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one figure moved. {@code change}, {@code low} and {@code high} are shares of the reference's
 * figure, and null where that is 0.
 *
 * @param low with {@code high}, the change's interval; null where there was no test
 * @param note why a change beyond the tolerance did not count, or why one within it is in doubt
 * @param harm the change, signed so that more is worse
 * @param decides whether its verdict can be that of the whole comparison
 */
public record Change(
    String figure,
    Unit unit,
    Shift verdict,
    double reference,
    double candidate,
    @Nullable Double change,
    @Nullable Double low,
    @Nullable Double high,
    String note,
    @JsonIgnore double harm,
    @JsonIgnore boolean decides) {

  /** Within a verdict, the most harm comes first; among gains, the least. */
  static final Comparator<Change> WORST_FIRST =
      Comparator.comparingInt(Change::rank).thenComparingDouble(change -> -change.harm());

  /** What stands for several figures of one thing: a gain says more than no change. */
  static final Comparator<Change> TELLING_FIRST =
      Comparator.comparing((Change c) -> c.decides() ? c.verdict() : Shift.SAME)
          .thenComparing(Change::verdict)
          .thenComparingDouble(c -> c.verdict() == Shift.SAME ? 0 : -Math.abs(c.harm()));

  int rank() {
    return switch (verdict) {
      case SLOWER -> 0;
      case INCONCLUSIVE -> 1;
      case SAME, NEW -> 2;
      case FASTER, VANISHED -> 3;
    };
  }

  /** As in {@code +15%}, or {@code ×20} for a great rise. */
  public static String signed(double share) {
    return share >= 2
        ? "×" + Numbers.figure(share + 1)
        : Math.abs(share) < 0.0005
            ? "0%"
            : String.format(
                Locale.ROOT, Math.abs(share) < 0.2 ? "%+.1f%%" : "%+.0f%%", share * 100);
  }

  /** As in {@code +9.1% to +22%}; empty where there is none. */
  public String interval() {
    return low == null || high == null ? "" : signed(low) + " to " + signed(high);
  }

  /** As in {@code from 20 ms to 30 ms (+50%)}. */
  String movement() {
    return "from %s to %s".formatted(unit.format(reference), unit.format(candidate))
        + (change == null
            ? ""
            : " (" + signed(change) + (low == null ? "" : ", interval " + interval()) + ")");
  }
}
