package dev.proofload.engine.schedule;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Load;

/** One paced user's due times. Users are spread evenly across the pace. */
public final class PaceSchedule implements Schedule {

  private final int userIndex;
  private final long pace;
  private final long offset;
  private LoadProfile profile;
  private long measuredLeft;
  private long due;
  private long periodEnd;

  public PaceSchedule(LoadProfile profile, Load.Users load, int userIndex, long from) {
    this.profile = profile;
    this.userIndex = userIndex;
    pace = load.pace().toNanos();
    offset = profile.warmup() + (long) (pace * ((double) userIndex / load.cap()));
    measuredLeft = load.iterations() > 0 ? load.iterations() : Long.MAX_VALUE;
    moveTo(from);
  }

  @Override
  public long due() {
    return due;
  }

  @Override
  public void skip(long count) {
    measuredLeft -= profile.measured(due) * count;
    due += count * pace;
    if (due >= periodEnd || measuredLeft <= 0) {
      moveTo(due);
    }
  }

  @Override
  public long countBefore(long time) {
    return Math.clamp(Math.ceilDiv(Math.min(time, periodEnd) - due, pace), 1, measuredLeft);
  }

  @Override
  public void changeProfile(LoadProfile changed, long now) {
    profile = changed;
    moveTo(Math.min(due, now + 1));
  }

  @Override
  public boolean exhausted() {
    return measuredLeft == 0;
  }

  private void moveTo(long earliest) {
    LoadProfile.ActivePeriod period =
        measuredLeft > 0
            ? profile.activePeriod(userIndex, earliest)
            : LoadProfile.ActivePeriod.NONE;
    for (; period.from() != NEVER; period = profile.activePeriod(userIndex, period.until())) {
      due = period.from() + Math.floorMod(offset - period.from(), pace);
      periodEnd = period.until();
      if (due < periodEnd) {
        return;
      }
    }
    due = NEVER;
  }
}
