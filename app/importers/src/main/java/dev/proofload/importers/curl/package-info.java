/**
 * Turns curl command lines into recorded requests.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.importers.curl;
