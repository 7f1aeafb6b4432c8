package dev.proofload;

/** Receives what a {@link Probe} finds in one sample. Only the engine implements it. */
public interface Reading {
  /** Whether this is the sample just before a phase's load. */
  boolean isFirst();

  /** Whether this is the sample at the end of a phase. */
  boolean isLast();

  /** Records a gauge. A name that ends in {@code _mb} or {@code _percent} gives its unit. */
  void gauge(String name, double value);

  /** Records the level at which a gauge's resource runs out. Zero or less means unknown. */
  void limit(String gauge, double value);

  /** Reports that the target has ended or has been restarted. */
  void restart(String sentence);
}
