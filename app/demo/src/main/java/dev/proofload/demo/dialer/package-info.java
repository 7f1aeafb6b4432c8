/**
 * The simulated call centre of the dialer demo.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.demo.dialer;
