/**
 * Placeholders, templates and the scopes of variables in a YAML plan.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.plan.value;
