/**
 * A virtual user as scenarios and protocols see it: its steps, waits, resources and feed rows.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.user;
