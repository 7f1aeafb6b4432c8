/**
 * Parses rules, aggregates a run's history into a result, and decides the verdict ({@code
 * VerdictEvaluator}).
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.rules;
