package dev.proofload.distributed;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.proofload.Result;
import dev.proofload.metrics.Event;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message from the coordinator to a node. None holds a wall-clock time. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface CoordinatorMessage {
  /**
   * Comes first: what a node cannot work out from its own copy of the plan.
   *
   * @param settings with the values that the set-up saved
   * @param rowsTaken how many rows of each feed the set-up took
   * @param unique where this node's unique numbers start
   * @param single whether the run is a single try
   */
  record Enlist(
      LoadShare share,
      long seed,
      Map<String, String> settings,
      Map<String, Long> rowsTaken,
      long unique,
      boolean single)
      implements CoordinatorMessage {}

  /**
   * Starts the users of the phase that the plan's director picks next.
   *
   * @param previous the result of the phase before, over all nodes
   */
  record Open(@Nullable Result previous) implements CoordinatorMessage {}

  /** Starts the load this many nanoseconds after the message arrives. */
  record Go(long in) implements CoordinatorMessage {}

  /** Holds a scenario at a level from a time of the phase on; at 0, from the next edge. */
  record Steer(int scenario, double level, long from) implements CoordinatorMessage {}

  record Stop(Event why) implements CoordinatorMessage {}

  /** The latest gauges of the probes on the target. */
  record Gauges(Map<String, Double> gauges) implements CoordinatorMessage {}

  /** Every node's load has ended and the probes have taken their last sample, so users may stop. */
  record Dismiss() implements CoordinatorMessage {}

  record ListUsers() implements CoordinatorMessage {}

  /** Asks for half of the rows that the node has left of a feed. */
  record Spare(String feed) implements CoordinatorMessage {}

  /** More rows of a feed; none if no node has any left. */
  record Grant(String feed, RowRange rows) implements CoordinatorMessage {}
}
