/**
 * Serves a live run's metrics in Prometheus's text format.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.console.prometheus;
