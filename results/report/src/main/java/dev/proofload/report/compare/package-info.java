/**
 * The reports of comparisons and trends.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.compare;
