/**
 * Compares runs and releases, and tests whether a change is significant.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.analysis.compare;
