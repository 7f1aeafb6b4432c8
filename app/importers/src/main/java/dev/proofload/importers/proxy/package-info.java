/**
 * The HTTP and HTTPS proxy of {@code proofload record}.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.proxy;
