/**
 * Reads HAR files into recorded traffic.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.har;
