/**
 * What the engine offers to protocols, probes and kinds of run, and the services that they provide
 * to it.
 *
 * <p>SPI: for the authors of plugins. No library's type appears in its signatures.
 */
package dev.proofload.spi;
