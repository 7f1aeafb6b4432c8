/**
 * The HTTP, WebSocket and server-sent event steps of YAML plans.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.http.yaml;
