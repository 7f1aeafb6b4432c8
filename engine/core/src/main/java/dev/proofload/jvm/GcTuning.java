package dev.proofload.jvm;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Think;
import java.util.List;

/**
 * The collector and heap that suit a kind of work. docs/reference/command-line.md gives the
 * reasons.
 */
public enum GcTuning {
  /** The highest throughput per processor, and the quickest start. */
  THROUGHPUT,
  /** Pauses too short to show in latency. */
  SHORT_PAUSES,
  /** The same collector in less memory, for users who mostly wait and follow no schedule. */
  THINKERS;

  /** A pause grows with the users' live objects, even when no iteration is scheduled during it. */
  private static final int MANY_USERS = 1000;

  public static GcTuning of(Plan plan) {
    List<Load> loads = plan.parts().stream().map(Plan.Part::load).toList();
    if (loads.stream().allMatch(GcTuning::hasNoPauses)) {
      return THROUGHPUT;
    }
    return loads.stream().allMatch(GcTuning::thinks) ? THINKERS : SHORT_PAUSES;
  }

  /** The tunings that need their own class cache: one for each collector. */
  public static List<GcTuning> cached() {
    return List.of(THROUGHPUT, SHORT_PAUSES);
  }

  GcTuning cachedAs() {
    return this == THINKERS ? SHORT_PAUSES : this;
  }

  private static boolean thinks(Load load) {
    return load instanceof Load.Users users
        && users.pace().isZero()
        && !users.think().equals(Think.NONE);
  }

  private static boolean hasNoPauses(Load load) {
    return load instanceof Load.Users users
        && users.pace().isZero()
        && users.think().equals(Think.NONE)
        && users.cap() <= MANY_USERS;
  }

  List<String> collector() {
    if (this == THROUGHPUT) {
      // Otherwise all processors keep writing to the same lines of the card table.
      return List.of("-XX:+UseSerialGC", "-XX:+UseCondCardMark");
    }
    // Touching new memory is slow, so it is done before the run.
    return Runtime.version().feature() > 22
        ? List.of("-XX:+UseZGC", "-XX:+AlwaysPreTouch")
        : List.of("-XX:+UseZGC", "-XX:+AlwaysPreTouch", "-XX:+ZGenerational");
  }

  /** The options for the initial heap, which grows if needed. */
  List<String> heap() {
    if (this == THROUGHPUT) {
      return List.of("-Xms128m", "-Xmn64m");
    }
    String size = this == THINKERS ? "224m" : "512m";
    return List.of(
        "-Xms".concat(size),
        "-XX:SoftMaxHeapSize=".concat(size),
        "-D" + HeapGrowth.ENABLED_PROPERTY + "=true");
  }
}
