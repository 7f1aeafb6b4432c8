/**
 * What all users of one running phase share: events, threads, values, resources and its early end.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.phase;
