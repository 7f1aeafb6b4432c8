/**
 * Starts virtual users and gives them iterations, in a closed or an open model.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.executor;
