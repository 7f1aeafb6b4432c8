/**
 * Reads a YAML plan into a {@link dev.proofload.Plan}.
 *
 * <p>API: {@code PlanFile} and {@code Values}. The other classes are internal.
 */
package dev.proofload.plan;
