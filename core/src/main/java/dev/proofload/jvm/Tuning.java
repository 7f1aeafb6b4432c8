package dev.proofload.jvm;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Think;
import java.util.List;

/** The collector and heap that suit a kind of work. docs/command-line.md gives the reasons. */
public enum Tuning {
  /** The most work for each processor, and the quickest start. */
  THROUGHPUT,
  /** Pauses too short to show in latency. */
  SHORT_PAUSES;

  /** A pause grows with the users' live objects, even where nothing is due during it. */
  private static final int MANY_USERS = 1000;

  public static Tuning of(Plan plan) {
    boolean flatOut = plan.parts().stream().allMatch(part -> flatOut(part.load()));
    return flatOut ? THROUGHPUT : SHORT_PAUSES;
  }

  private static boolean flatOut(Load load) {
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

  /** Either heap grows if it must. */
  List<String> heap() {
    return this == THROUGHPUT
        ? List.of("-Xms128m", "-Xmn64m")
        : List.of("-Xms512m", "-XX:SoftMaxHeapSize=512m");
  }
}
