/**
 * Finds leaks, slowdowns and failures in the history of a soak test.
 *
 * <p>API: {@code SoakAnswer} and the types in its signatures. The other classes are internal.
 */
package dev.proofload.analysis.soak;
