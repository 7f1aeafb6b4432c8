/**
 * The Java agent that instruments the target's methods to time them. It runs inside the target, on
 * Java 17 or later.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.agent;
