/**
 * The subcommands that belong to no group, and the base class of all subcommands.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.command;
