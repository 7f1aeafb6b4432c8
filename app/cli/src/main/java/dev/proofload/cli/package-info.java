/**
 * The entry points of the {@code proofload} command, and its error handling.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli;
