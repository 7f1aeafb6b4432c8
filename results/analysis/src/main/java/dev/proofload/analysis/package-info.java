/**
 * What capacity searches, sweeps and soak tests share: an analysis turns a run's history into an
 * answer.
 *
 * <p>API: {@code Answer}. The other classes are internal.
 */
package dev.proofload.analysis;
