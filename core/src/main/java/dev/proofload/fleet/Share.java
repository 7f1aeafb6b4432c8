package dev.proofload.fleet;

/** Part {@code index} of {@code count}: it takes every user, arrival and row of that remainder. */
public record Share(int index, int count) {
  public static final Share WHOLE = new Share(0, 1);

  public Share {
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException("There is no share " + index + " of " + count);
    }
  }

  /** How many of {@code whole} things fall to this share. */
  public int of(int whole) {
    return Math.ceilDiv(whole - index, count);
  }

  /** The place in the whole of this share's {@code nth} thing. */
  public int place(int nth) {
    return index + nth * count;
  }
}
