package dev.proofload.distributed;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.UserStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message to the coordinator from a node, or about one. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface NodeMessage {
  /** Its users have started, and wait for the load to begin. */
  record Ready(PhaseOutline outline) implements NodeMessage {}

  /** Its next interval. */
  record Figures(Interval interval, boolean last) implements NodeMessage {}

  /** It has ended its load early, and so must the others. */
  record Stopped(Event why) implements NodeMessage {}

  /**
   * Its users have stopped.
   *
   * @param events those that no interval held
   * @param refusal the message of bad input that its users found
   */
  record Ended(List<Event> events, @Nullable String refusal) implements NodeMessage {}

  record Users(List<UserStatus> users) implements NodeMessage {}

  /** What a single try shows. */
  record Traced(String lines) implements NodeMessage {}

  /** The node has used all its rows of a feed, and a user is waiting for one. */
  record Wants(String feed) implements NodeMessage {}

  /** The rows that it gives up, and how many it keeps. */
  record Spared(String feed, RowRange rows, long kept) implements NodeMessage {}

  /** After a phase, a row of a feed that it has not used, or {@link NodeRows#NO_ROW}. */
  record Unused(String feed, long row) implements NodeMessage {}

  /** Nothing more will come from it. {@code why} is a clause, as in "its process ended". */
  record Lost(String why) implements NodeMessage {}
}
