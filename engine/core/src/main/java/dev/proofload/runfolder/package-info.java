/**
 * Writes and reads a run folder: {@code run.json}, the history and {@code summary.json}.
 *
 * <p>Internal. The files' format is public, but these classes are not.
 */
package dev.proofload.runfolder;
