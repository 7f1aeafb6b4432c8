/**
 * Searches for the highest rate at which a plan's rules hold.
 *
 * <p>API: {@code Capacity} and its answer. The other classes are internal.
 */
package dev.proofload.analysis.capacity;
