/**
 * Reads and checks CSV and JSON files of test data.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.feed;
