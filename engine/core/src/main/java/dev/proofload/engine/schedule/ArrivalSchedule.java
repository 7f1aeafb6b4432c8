package dev.proofload.engine.schedule;

import dev.proofload.distributed.LoadShare;
import java.util.SplittableRandom;

/** One share's arrivals under a rate. */
public final class ArrivalSchedule implements Schedule {
  /** Below this many, random arrivals are skipped one by one, and not at their mean gap. */
  private static final int MIN_BULK_SKIP = 100;

  private final int stride;
  private final boolean poisson;
  private final long seed;
  private LoadProfile profile;
  private long index;
  private double position;
  private long due;

  public ArrivalSchedule(LoadProfile profile, LoadShare share, boolean poisson, long seed) {
    this.profile = profile;
    this.stride = share.count();
    this.poisson = poisson;
    this.seed = new SplittableRandom(seed + share.index()).nextLong();
    long first = (long) Math.ceil(profile.position(0) - LoadProfile.EPSILON);
    moveTo(
        poisson
            ? profile.position(0) + stride * randomGap()
            : (double) (first + Math.floorMod(share.index() - first, stride)));
  }

  /** An independent copy at the same position. */
  public ArrivalSchedule(ArrivalSchedule other) {
    profile = other.profile;
    stride = other.stride;
    poisson = other.poisson;
    seed = other.seed;
    index = other.index;
    moveTo(other.position);
  }

  /** How many have been skipped. */
  public long index() {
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
    long count =
        (long) Math.ceil((profile.position(time) - position - LoadProfile.EPSILON) / stride);
    return poisson && count < MIN_BULK_SKIP ? 1 : Math.max(1, count);
  }

  @Override
  public void changeProfile(LoadProfile changed, long now) {
    profile = changed;
    moveTo(position);
  }

  private void moveTo(double next) {
    position = next;
    due = profile.due(next);
  }

  private double randomGap() {
    return new SplittableRandom(seed + index).nextExponential();
  }
}
