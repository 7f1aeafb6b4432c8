/**
 * How a plugin adds steps and keys to YAML plans. Start reading at {@code PlanPlugin}.
 *
 * <p>SPI: for the authors of plugins.
 */
package dev.proofload.plan.spi;
