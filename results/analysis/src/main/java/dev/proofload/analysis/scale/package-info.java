/**
 * Runs a plan at several levels, and fits scalability laws to its throughput.
 *
 * <p>API: {@code Sweep} and its answer. The other classes are internal.
 */
package dev.proofload.analysis.scale;
