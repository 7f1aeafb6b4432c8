/**
 * The subcommands that send load: {@code run}, {@code try}, {@code capacity}, {@code sweep} and
 * {@code soak}.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.command.load;
