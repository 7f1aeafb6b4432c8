/**
 * Recorded HTTP traffic, which importers produce and the plan generator reads.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.traffic;
