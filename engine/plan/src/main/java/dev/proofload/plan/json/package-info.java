/**
 * Finds values in JSON bodies by JSONPath.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.plan.json;
