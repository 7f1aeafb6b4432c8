/**
 * HTTP, WebSocket and server-sent events for scenarios. Start reading at {@code Http}.
 *
 * <p>API: its public types.
 */
package dev.proofload.http;
