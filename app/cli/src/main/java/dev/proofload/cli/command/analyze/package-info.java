/**
 * The subcommands that work on finished runs, such as {@code report}, {@code compare} and {@code
 * trend}.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.command.analyze;
