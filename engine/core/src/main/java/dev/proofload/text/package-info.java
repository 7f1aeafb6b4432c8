/**
 * Parses and formats durations and numbers, and makes untrusted text safe to show.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.text;
