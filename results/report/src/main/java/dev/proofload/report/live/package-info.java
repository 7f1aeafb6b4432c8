/**
 * The view of a run that is still going.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.live;
