package dev.proofload.figures;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.proofload.Interval;
import java.util.List;

/**
 * One line of a run's history: each phase's {@link Outline}, then its {@link Interval}s, and an
 * {@link End} unless the run was killed. A result is a function of these alone.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Outline.class, name = "phase"),
  @JsonSubTypes.Type(value = Interval.class, name = "interval"),
  @JsonSubTypes.Type(value = Entry.Steered.class, name = "steered"),
  @JsonSubTypes.Type(value = Entry.End.class, name = "end")
})
public interface Entry {
  /** The current phase's outline, now that someone has changed its load. */
  record Steered(Outline outline) implements Entry {}

  /** The last line, with what happened outside any phase. */
  record End(List<Event> events) implements Entry {
    public End {
      events = List.copyOf(events);
    }
  }
}
