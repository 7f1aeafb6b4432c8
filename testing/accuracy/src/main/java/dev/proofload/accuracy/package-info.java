/**
 * Studies that measure how often verdicts are right, against targets with known behaviour.
 *
 * <p>Internal: used only to test Proofload.
 */
package dev.proofload.accuracy;
