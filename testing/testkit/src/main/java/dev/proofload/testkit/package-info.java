/**
 * Starts real programs for tests, such as nginx, PostgreSQL and Chromium.
 *
 * <p>Internal: used only to test Proofload.
 */
package dev.proofload.testkit;
