/**
 * Soak tests: runs modules for a long time and watches them for hangs and failures.
 *
 * <p>API: {@code Soak} and the types in its signatures. The other classes are internal.
 */
package dev.proofload.soak;
