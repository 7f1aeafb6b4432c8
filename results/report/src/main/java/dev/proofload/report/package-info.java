/**
 * The parts that reports are made of: pages, sections, tables, charts and diagrams, and their
 * formats.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.report;
