package dev.proofload;

import dev.proofload.Result.Latency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of one {@link StateTable}. {@code started = ended + failed + unfinished}.
 *
 * @param unfinished the entities that were still in flight when the run ended
 * @param lifetimeMs from an entity's entering the table to its end, think time included
 */
public record TableResult(
    String name,
    long started,
    long ended,
    long failed,
    long unfinished,
    Latency lifetimeMs,
    InFlight inFlight,
    List<Row> rows,
    List<Transition> transitions) {

  /** A row's definition. */
  public record Heading(List<String> when, String name, double chance, boolean ends) {}

  /**
   * One row's metrics.
   *
   * @param row its position, from 1
   * @param matched how often it matched, whether or not its chance then took it
   * @param count how often it was taken, failures included; 0 for a row that was never used
   * @param observedChance {@code count / matched}; null if it never matched
   */
  public record Row(
      int row,
      String name,
      List<String> when,
      boolean ends,
      double chance,
      @Nullable Double observedChance,
      long matched,
      long count,
      long failed,
      Latency latencyMs) {}

  /**
   * How often a row led from one state to another. Entering the table is row 0 with no {@code
   * from}, and ending has no {@code to}.
   */
  public record Transition(List<String> from, int row, List<String> to, long count) {}

  /**
   * Entities in flight, counted at the end of each second from the start of the warm-up.
   *
   * @param counts the greatest count in each period of {@code everySeconds}
   */
  public record InFlight(long peak, long everySeconds, List<Long> counts) {}

  public List<Row> unused() {
    return rows.stream().filter(row -> row.count() == 0).toList();
  }
}
