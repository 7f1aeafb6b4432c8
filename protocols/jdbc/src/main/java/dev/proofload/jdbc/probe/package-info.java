/**
 * Internal. The probe that reads a PostgreSQL server's connections, rates and statements from its
 * statistics views.
 */
package dev.proofload.jdbc.probe;
