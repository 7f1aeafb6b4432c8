/**
 * Builds the command lines of child JVMs, and tunes the heap and garbage collector for a plan.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.jvm;
