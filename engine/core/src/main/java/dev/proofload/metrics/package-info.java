/**
 * Mergeable metrics, and the intervals and events that make up a run's history. Their JSON is the
 * run folder's format.
 *
 * <p>Internal, except for the types that the SPI's signatures name.
 */
package dev.proofload.metrics;
