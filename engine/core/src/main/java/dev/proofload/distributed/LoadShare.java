package dev.proofload.distributed;

/** Part {@code index} of {@code count}: it takes every user, arrival and row of that remainder. */
public record LoadShare(int index, int count) {
  public static final LoadShare WHOLE = new LoadShare(0, 1);

  public LoadShare {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException("There is no share " + index + " of " + count);
    }
  }

  /** How many of {@code whole} things fall to this share. */
  public int of(int whole) {
    return Math.ceilDiv(whole - index, count);
  }

  /** The place in the whole of this share's {@code nth} thing. */
  public int globalIndex(int nth) {
    return index + nth * count;
  }
}
