package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Load;

/** One paced user's due times. Users are spread evenly across the pace. */
final class PaceSchedule implements Schedule {

  private final int place;
  private final long pace;
  private final long offset;
  private Timeline timeline;
  private long measuredLeft;
  private long due;
  private long shiftEnd;

  PaceSchedule(Timeline timeline, Load.Users load, int place, long from) {
    this.timeline = timeline;
    this.place = place;
    pace = load.pace().toNanos();
    offset = timeline.warmup() + (long) (pace * ((double) place / load.cap()));
    measuredLeft = load.iterations() > 0 ? load.iterations() : Long.MAX_VALUE;
    moveTo(from);
  }

  @Override
  public long due() {
    return due;
  }

  @Override
  public void skip(long count) {
    measuredLeft -= timeline.measured(due) * count;
    due += count * pace;
    if (due >= shiftEnd || measuredLeft <= 0) {
      moveTo(due);
    }
  }

  @Override
  public long countBefore(long time) {
    return Math.clamp(Math.ceilDiv(Math.min(time, shiftEnd) - due, pace), 1, measuredLeft);
  }

  @Override
  public void follow(Timeline steered, long now) {
    timeline = steered;
    moveTo(Math.min(due, now + 1));
  }

  @Override
  public boolean spent() {
    return measuredLeft == 0;
  }

  private void moveTo(long earliest) {
    Timeline.Shift shift = measuredLeft > 0 ? timeline.shift(place, earliest) : Timeline.Shift.NONE;
    for (; shift.from() != NEVER; shift = timeline.shift(place, shift.until())) {
      due = shift.from() + Math.floorMod(offset - shift.from(), pace);
      shiftEnd = shift.until();
      if (due < shiftEnd) {
        return;
      }
    }
    due = NEVER;
  }
}
