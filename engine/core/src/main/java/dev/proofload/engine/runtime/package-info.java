/**
 * The clock, threads and event loops that the engine runs on. Tests replace {@code Machine} to run
 * on virtual time.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.runtime;
