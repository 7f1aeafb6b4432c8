/**
 * File helpers that all modules share: the JSON mapper, messages for I/O errors, temporary storage,
 * and the files that a plan reads.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.store;
