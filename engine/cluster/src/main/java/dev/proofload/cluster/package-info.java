/**
 * Connects a coordinator to its nodes, and sends them a run's files and arguments.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cluster;
