/**
 * Implements {@code Plan.Engine}, through which {@code Plan.run} reaches the engine.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.local;
