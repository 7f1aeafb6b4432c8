/**
 * Times methods inside the target. It runs on Java 17 or later and has no dependencies.
 *
 * <p>API: for the code of the application under test, such as {@code @Timed}.
 */
package dev.proofload.timing;
