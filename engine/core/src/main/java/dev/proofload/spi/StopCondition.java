package dev.proofload.spi;

import dev.proofload.Plan;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.Interval;
import java.util.Optional;
import java.util.function.Supplier;

/** Sees one phase's intervals in order, and may end its load early. */
@FunctionalInterface
public interface StopCondition {
  /** Gives each phase of a plan a new one, for a reason to stop that no rule can express. */
  record Factory(Supplier<StopCondition> supplier) implements Plan.Option {}

  /** Why to stop now, if at all. An abort fails the phase; a note leaves it to the rules. */
  Optional<Event> check(Interval interval);
}
