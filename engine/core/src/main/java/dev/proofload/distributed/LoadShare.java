package dev.proofload.distributed;

/**
 * Share {@code index} of {@code count}. It takes each user, arrival and row whose number modulo
 * {@code count} is {@code index}.
 */
public record LoadShare(int index, int count) {
  public static final LoadShare WHOLE = new LoadShare(0, 1);

  public LoadShare {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException("There is no share " + index + " of " + count);
    }
  }

  /** How many of {@code whole} items belong to this share. */
  public int of(int whole) {
    return Math.ceilDiv(whole - index, count);
  }

  /** The global index of this share's {@code nth} item. */
  public int globalIndex(int nth) {
    return index + nth * count;
  }
}
