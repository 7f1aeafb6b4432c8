/**
 * The {@code import} and {@code record} subcommands.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.command.imports;
