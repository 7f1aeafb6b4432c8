/**
 * The SQL steps of YAML plans.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.jdbc.yaml;
