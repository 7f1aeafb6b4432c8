/**
 * Runs a plan: validation, set-up, phases, probes and tear-down, on one machine or across nodes.
 * Start reading at {@code Run}.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine;
