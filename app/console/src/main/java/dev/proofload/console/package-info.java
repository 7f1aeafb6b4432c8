/**
 * The web console, which shows a live run, starts runs and lists past ones.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.console;
