/**
 * URLs, headers, cookies and bodies of HTTP messages.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.http.message;
