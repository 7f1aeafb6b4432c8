package dev.proofload;

import dev.proofload.figures.Event;
import java.util.Optional;

/** Sees one phase's intervals in order, and may end its load early. */
@FunctionalInterface
public interface Lookout {
  /** Why to stop now, if at all. An abort fails the phase; a note leaves it to the rules. */
  Optional<Event> check(Interval interval);
}
