/**
 * Times iterations and steps, and records their latency, throughput and stalls in the metrics.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.recording;
