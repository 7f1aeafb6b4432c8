/**
 * Groups of command-line options that subcommands share, and how each changes a plan.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.options;
