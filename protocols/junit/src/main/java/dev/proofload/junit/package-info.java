/**
 * Runs JUnit tests as scenarios under load.
 *
 * <p>API: {@code LoadTest} and {@code JUnitTests}.
 */
package dev.proofload.junit;
