package dev.proofload.spi;

import dev.proofload.Plan;
import dev.proofload.secrets.Redaction;
import java.util.Collection;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Marks a plan that runs no code of its author's. Its only counters and timers are the protocols',
 * so a rule on a name that cannot exist is refused before the load.
 *
 * @param mayExist false for a name that none of its steps can have
 */
public record KnownSteps(Predicate<String> mayExist) implements Plan.Option {
  /** A name with a secret in it is recorded masked, so such a name may always exist. */
  public static KnownSteps of(Collection<String> names) {
    Set<String> known = Set.copyOf(names);
    return new KnownSteps(name -> known.contains(name) || name.contains(Redaction.MASK));
  }
}
