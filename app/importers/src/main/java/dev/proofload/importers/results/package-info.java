/**
 * Turns other tools' result logs, such as JMeter's JTL files, into run histories.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.results;
