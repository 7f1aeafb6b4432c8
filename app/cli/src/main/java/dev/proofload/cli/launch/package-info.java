/**
 * Chooses the JVM options for a command, and starts a new JVM when they differ from this one's.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.launch;
