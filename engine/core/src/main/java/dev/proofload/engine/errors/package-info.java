/**
 * Classifies the exceptions of scenarios, and finds the line of user code that caused them.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.engine.errors;
