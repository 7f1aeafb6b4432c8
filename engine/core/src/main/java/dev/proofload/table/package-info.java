/**
 * Implements {@code StateTable}: matches states to rows, and records each entity's transitions.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.table;
