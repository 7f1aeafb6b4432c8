/**
 * Builds charts from a run's history.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.history;
