/**
 * Exports a run as CSV files and histogram logs.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.export;
