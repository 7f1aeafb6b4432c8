package dev.proofload.spi;

import dev.proofload.Plan;

/**
 * Marks a plan whose grace period is too long to wait for, such as a soak of modules. When such a
 * run is interrupted, the work under way gets only a few seconds.
 */
public record HaltOnInterrupt() implements Plan.Option {}
