/**
 * The Netty event loop, which also carries users' virtual threads.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.http.loop;
