/**
 * Connections: DNS, TLS, proxies, pooling, and the HTTP/1.1 and HTTP/2 codecs.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.http.wire;
