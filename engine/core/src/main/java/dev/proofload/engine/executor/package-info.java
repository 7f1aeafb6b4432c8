/**
 * Runs virtual users in a closed or an open model, and times their iterations and steps.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.executor;
