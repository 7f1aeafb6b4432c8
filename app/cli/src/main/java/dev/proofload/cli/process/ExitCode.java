package dev.proofload.cli.process;

import dev.proofload.Verdict;
import dev.proofload.analysis.compare.ChangeVerdict;

/** The exit statuses. */
public final class ExitCode {
  public static final int PASS = 0;
  static final int FAIL = 1;
  public static final int BAD_INPUT = 2;
  public static final int INVALID = 3;
  public static final int INTERRUPTED = 130;

  private ExitCode() {}

  public static int of(Verdict verdict) {
    return switch (verdict) {
      case PASS -> PASS;
      case FAIL -> FAIL;
      case INVALID -> INVALID;
    };
  }

  public static int of(ChangeVerdict verdict) {
    return verdict == ChangeVerdict.SLOWER
        ? FAIL
        : verdict == ChangeVerdict.INCONCLUSIVE ? INVALID : PASS;
  }

  /**
   * The status when some output could not be written. A failure keeps its status, but a pass is no
   * longer one.
   */
  public static int afterWriteFailure(int status) {
    return status == PASS ? INVALID : status;
  }
}
