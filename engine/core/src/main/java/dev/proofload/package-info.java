/**
 * What the author of a scenario needs. Write a {@link dev.proofload.Scenario}, put it under a
 * {@link dev.proofload.Load} in a {@link dev.proofload.Plan}, run the plan, and read its {@link
 * dev.proofload.Result}.
 *
 * <p>API: its signatures use only its own types and the JDK's.
 */
package dev.proofload;
