/**
 * The messages in which the target sends method times to a probe.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.timing.wire;
