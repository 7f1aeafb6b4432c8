package dev.proofload.analysis.compare;

import dev.proofload.BadInput;
import dev.proofload.rules.Rule;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What counts as a change.
 *
 * @param tolerance the fraction of the reference's value by which the candidate's may differ
 * @param minChange the smallest change of a time that counts; null for each metric's default
 * @param ratios counter ratios to compare in addition to those in the runs' rules; a rise is worse
 */
public record ComparisonCriteria(
    double tolerance, @Nullable Duration minChange, List<Rule.Metric.Counter> ratios) {
  public static final ComparisonCriteria DEFAULT = new ComparisonCriteria(0.1, null, List.of());

  /**
   * Parses {@code 10%}. The sign is required, since a bare number could be a fraction or a
   * percentage.
   */
  public static double parseTolerance(String text) {
    String number = text.replace("%", "").strip();
    if (!text.strip().matches("\\d{0,4}\\.?\\d{1,6}\\s*%|0")) {
      throw new BadInput(
          "The tolerance '%s' is not a percentage. Write it as in 10%% or 2.5%%."
              .formatted(Text.shorten(text, 40)));
    }
    return new BigDecimal(number).movePointLeft(2).doubleValue();
  }

  /** Reads {@code missed / calls}. */
  public static Rule.Metric.Counter parseRatio(String text) {
    String[] names = text.split("/", -1);
    if (names.length != 2 || names[0].isBlank() || names[1].isBlank()) {
      throw new BadInput(
          "'%s' is not a ratio. Name two counters, as in missed/calls."
              .formatted(Text.shorten(text, 200)));
    }
    return new Rule.Metric.Counter(names[0].strip(), names[1].strip());
  }

  /** Rejects a requested ratio that names a counter which no run has. */
  public void check(List<Release> releases) {
    Set<String> known = new TreeSet<>();
    releases.stream().flatMap(Release::results).forEach(r -> known.addAll(r.counters().keySet()));
    for (Rule.Metric.Counter ratio : ratios) {
      for (String name : List.of(ratio.name(), ratio.per())) {
        if (!known.contains(name)) {
          throw new BadInput(
              "No run counted '%s'.%s The counters: %s."
                  .formatted(name, Text.suggestion(name, known), Text.list(known)));
        }
      }
    }
  }

  double minChangeMs(double defaultMs) {
    return minChange == null ? defaultMs : minChange.toNanos() / 1e6;
  }
}
