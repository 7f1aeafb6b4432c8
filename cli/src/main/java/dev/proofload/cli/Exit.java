package dev.proofload.cli;

import dev.proofload.Verdict;
import dev.proofload.analysis.compare.Shift;

/** The exit statuses. */
final class Exit {
  static final int PASS = 0;
  static final int FAIL = 1;
  static final int BAD_INPUT = 2;
  static final int INVALID = 3;
  static final int INTERRUPTED = 130;

  private Exit() {}

  static int of(Verdict verdict) {
    return switch (verdict) {
      case PASS -> PASS;
      case FAIL -> FAIL;
      case INVALID -> INVALID;
    };
  }

  static int of(Shift verdict) {
    return verdict == Shift.SLOWER ? FAIL : verdict == Shift.INCONCLUSIVE ? INVALID : PASS;
  }

  /** When some of the answer could not be written. A failure stays one, and a pass does not. */
  static int unfinished(int status) {
    return status == PASS ? INVALID : status;
  }
}
