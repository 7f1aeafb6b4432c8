package dev.proofload.fleet;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.proofload.Interval;
import dev.proofload.engine.UserStatus;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a coordinator hears from a node, or of it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Report {
  /** Its users have started, and wait for the load to begin. */
  record Ready(Outline outline) implements Report {}

  /** Its next interval. */
  record Figures(Interval interval, boolean last) implements Report {}

  /** It has ended its load early, and so must the others. */
  record Stopped(Event why) implements Report {}

  /**
   * Its users have stopped.
   *
   * @param events those that no interval held
   * @param refusal the message of bad input that its users found
   */
  record Ended(List<Event> events, @Nullable String refusal) implements Report {}

  record Users(List<UserStatus> users) implements Report {}

  /** What a single try shows. */
  record Traced(String lines) implements Report {}

  /** It has dealt all its rows of a feed, and a user waits for one. */
  record Wants(String feed) implements Report {}

  /** The rows that it gives up, and how many it keeps. */
  record Spared(String feed, RowRange rows, long kept) implements Report {}

  /** After a phase, a row of a feed that it has not used, or {@link Hand#NO_ROW}. */
  record Unused(String feed, long row) implements Report {}

  /** Nothing more will come from it. {@code why} is a clause, as in "its process ended". */
  record Lost(String why) implements Report {}
}
