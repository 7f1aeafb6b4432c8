/**
 * Computes from a load when each arrival is due and how many users are active.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.schedule;
