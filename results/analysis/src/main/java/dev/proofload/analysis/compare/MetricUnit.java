package dev.proofload.analysis.compare;

import dev.proofload.text.Numbers;

/** The unit of a compared metric. */
public enum MetricUnit {
  MS,
  SHARE,
  PER_SECOND,
  NUMBER;

  public String format(double value) {
    return switch (this) {
      case MS -> Numbers.millis(value);
      case SHARE -> Numbers.percent(value);
      case PER_SECOND -> Numbers.rate(value);
      case NUMBER -> Numbers.format(value);
    };
  }
}
