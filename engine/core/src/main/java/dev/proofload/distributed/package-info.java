/**
 * The parts of a distributed run that need no network: the messages between the coordinator and its
 * nodes, each node's share of load and feed rows, and the merging of their metrics.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.distributed;
