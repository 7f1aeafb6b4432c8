/**
 * The probe that reads a PostgreSQL server's connections, rates and statements from its statistics
 * views.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.jdbc.probe;
