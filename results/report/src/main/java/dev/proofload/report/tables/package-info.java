/**
 * The tables of a result, which the terminal and the reports share.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.tables;
