/**
 * Masks secrets in text before it is stored or shown. Protocols and plans only say which values are
 * secret, through {@link dev.proofload.Secrets}; {@code Redaction} does the masking.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.secrets;
