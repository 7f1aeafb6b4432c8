package dev.proofload.cli.options;

import dev.proofload.analysis.compare.Criteria;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what counts as a change between releases. */
public class CriteriaOptions {
  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      description = "How far a figure may be from the reference's (default 10%%).")
  @Nullable String tolerance;

  @Option(
      names = "--floor",
      paramLabel = "TIME",
      description = "A time that moved by less has not changed (default 10us to 5ms, by figure).")
  @Nullable Duration floor;

  @Option(
      names = "--ratio",
      paramLabel = "A/B",
      description = "Two counters to compare, beside those in rules. A rise is worse. Repeats.")
  List<String> ratios = new ArrayList<>();

  public boolean isGiven() {
    return tolerance != null || floor != null || !ratios.isEmpty();
  }

  public Criteria criteria() {
    return new Criteria(
        tolerance == null ? Criteria.USUAL.tolerance() : Criteria.parseTolerance(tolerance),
        floor,
        ratios.stream().map(Criteria::parseRatio).toList());
  }
}
