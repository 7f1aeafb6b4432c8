package dev.proofload.engine;

import dev.proofload.fleet.Share;
import java.util.SplittableRandom;

/** One share's arrivals under a rate. */
final class RateSchedule implements Schedule {
  /** Below this many, random arrivals are walked one by one and not taken at their mean gap. */
  private static final int MANY = 100;

  private final int stride;
  private final boolean poisson;
  private final long seed;
  private Timeline timeline;
  private long index;
  private double position;
  private long due;

  RateSchedule(Timeline timeline, Share share, boolean poisson, long seed) {
    this.timeline = timeline;
    this.stride = share.count();
    this.poisson = poisson;
    this.seed = new SplittableRandom(seed + share.index()).nextLong();
    long first = (long) Math.ceil(timeline.position(0) - Timeline.SLACK);
    moveTo(
        poisson
            ? timeline.position(0) + stride * randomGap()
            : (double) (first + Math.floorMod(share.index() - first, stride)));
  }

  /** Goes on from the same place, by itself. */
  RateSchedule(RateSchedule other) {
    timeline = other.timeline;
    stride = other.stride;
    poisson = other.poisson;
    seed = other.seed;
    index = other.index;
    moveTo(other.position);
  }

  /** How many have been skipped. */
  long index() {
    return index;
  }

  @Override
  public long due() {
    return due;
  }

  @Override
  public void skip(long count) {
    index += count;
    moveTo(position + stride * (poisson && count == 1 ? randomGap() : (double) count));
  }

  @Override
  public long countBefore(long time) {
    long count = (long) Math.ceil((timeline.position(time) - position - Timeline.SLACK) / stride);
    return poisson && count < MANY ? 1 : Math.max(1, count);
  }

  @Override
  public void follow(Timeline steered, long now) {
    timeline = steered;
    moveTo(position);
  }

  private void moveTo(double next) {
    position = next;
    due = timeline.due(next);
  }

  private double randomGap() {
    return new SplittableRandom(seed + index).nextExponential();
  }
}
