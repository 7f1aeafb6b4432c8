package dev.proofload.cli.options;

import dev.proofload.analysis.compare.ComparisonCriteria;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what counts as a change between releases. */
public class ComparisonOptions {
  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      description = "How far a metric may differ from the reference (default 10%%).")
  @Nullable String tolerance;

  @Option(
      names = "--floor",
      paramLabel = "TIME",
      description = "Smaller changes in time are ignored (default 10us to 5ms, by metric).")
  @Nullable Duration floor;

  @Option(
      names = "--ratio",
      paramLabel = "A/B",
      description = "Two counters to compare, beside those in rules. A rise is worse. Repeats.")
  List<String> ratios = new ArrayList<>();

  public boolean isGiven() {
    return tolerance != null || floor != null || !ratios.isEmpty();
  }

  public ComparisonCriteria criteria() {
    return new ComparisonCriteria(
        tolerance == null
            ? ComparisonCriteria.DEFAULT.tolerance()
            : ComparisonCriteria.parseTolerance(tolerance),
        floor,
        ratios.stream().map(ComparisonCriteria::parseRatio).toList());
  }
}
