package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/**
 * One line of a run's history: each phase's {@link PhaseOutline}, then its {@link Interval}s, and
 * an {@link End} unless the run was killed. A result is a function of these alone.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = PhaseOutline.class, name = "phase"),
  @JsonSubTypes.Type(value = Interval.class, name = "interval"),
  @JsonSubTypes.Type(value = HistoryEntry.LoadChanged.class, name = "steered"),
  @JsonSubTypes.Type(value = HistoryEntry.End.class, name = "end")
})
public interface HistoryEntry {
  /** The current phase's outline, now that someone has changed its load. */
  record LoadChanged(PhaseOutline outline) implements HistoryEntry {}

  /** The last line, with what happened outside any phase. */
  record End(List<Event> events) implements HistoryEntry {
    public End {
      events = List.copyOf(events);
    }
  }
}
