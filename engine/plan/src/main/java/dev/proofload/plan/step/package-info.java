/**
 * Compiles the steps of a YAML plan into code that users run.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.plan.step;
