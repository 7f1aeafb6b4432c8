package dev.proofload.fleet;

/** Some rows of a feed, {@code step} apart. */
public record RowRange(long first, int step, long count) {
  static final RowRange NONE = new RowRange(0, 1, 0);

  static RowRange of(Share share, long rows) {
    return new RowRange(
        share.index(), share.count(), Math.ceilDiv(rows - share.index(), share.count()));
  }

  RowRange limit(long most) {
    return new RowRange(first, step, most);
  }

  RowRange skip(long some) {
    return new RowRange(first + some * step, step, count - some);
  }
}
