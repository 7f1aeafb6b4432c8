/**
 * Parses YAML into nodes that know their line and column.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.plan.yaml;
