/**
 * Terminal output: the live view, the summary and tables.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.cli.terminal;
