/**
 * The reports of one run: its HTML page, CI summary and JUnit XML.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report.run;
