/**
 * The {@code demo} subcommands.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.command.demo;
