/**
 * Compiles and loads users' Java scenarios and plans.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.source;
