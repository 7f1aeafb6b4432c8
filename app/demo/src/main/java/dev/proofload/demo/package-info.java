/**
 * The servers and scenarios of {@code proofload demo}.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.demo;
