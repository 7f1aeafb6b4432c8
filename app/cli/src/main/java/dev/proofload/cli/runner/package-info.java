/**
 * Runs a plan for a subcommand, and writes its reports, comparison and verdict files.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.runner;
