/**
 * Generates a YAML plan from recorded traffic: selects requests, correlates dynamic values, and
 * replaces secrets with settings.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.draft;
