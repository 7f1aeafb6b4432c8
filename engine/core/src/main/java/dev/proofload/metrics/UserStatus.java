package dev.proofload.metrics;

/**
 * How one user is doing.
 *
 * @param state a word, followed by the step's name while it is in one
 * @param iterations how many it has finished, warm-up included
 * @param seconds the time that those took, think time included
 * @param lastError the step and kind of its latest error; empty if it has had none
 */
public record UserStatus(
    int id, String scenario, String state, long iterations, double seconds, String lastError) {}
