/**
 * Selects methods and records their times inside the target.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.timing.recorder;
