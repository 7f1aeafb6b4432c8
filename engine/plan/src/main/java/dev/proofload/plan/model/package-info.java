/**
 * The model of a YAML plan's keys, from which its validation, JSON schema and reference page are
 * made.
 *
 * <p>Internal: it may change in any release.
 */
package dev.proofload.plan.model;
