/**
 * SQL statements as steps, over JDBC. Start reading at {@code Jdbc}.
 *
 * <p>API: {@code Jdbc} and the types in its signatures.
 */
package dev.proofload.jdbc;
