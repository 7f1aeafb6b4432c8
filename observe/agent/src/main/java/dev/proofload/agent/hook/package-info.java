/**
 * The class that instrumented methods call on entry and exit.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.agent.hook;
