package dev.proofload.distributed;

/** Some rows of a feed, {@code step} apart. */
public record RowRange(long first, int step, long count) {
  static final RowRange NONE = new RowRange(0, 1, 0);

  /** One share of the rows from a first index, inclusive, to a last, exclusive. */
  public static RowRange of(LoadShare share, long from, long until) {
    long first = from + share.index();
    return new RowRange(
        first, share.count(), Math.max(0, Math.ceilDiv(until - first, share.count())));
  }

  RowRange limit(long most) {
    return new RowRange(first, step, most);
  }

  RowRange skip(long some) {
    return new RowRange(first + some * step, step, count - some);
  }
}
