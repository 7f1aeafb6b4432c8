/**
 * Exit statuses, Ctrl-C and the shutdown of the process.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.process;
