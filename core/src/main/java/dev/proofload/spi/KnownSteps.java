package dev.proofload.spi;

import dev.proofload.Plan;
import java.util.function.Predicate;

/**
 * Marks a plan that runs no code of its author's. Its only counters and timers are the protocols',
 * so a rule on a name that cannot exist is refused before the load.
 *
 * @param mayExist false for a name that none of its steps can have
 */
public record KnownSteps(Predicate<String> mayExist) implements Plan.Option {}
