package dev.proofload.cli.launch;

import dev.proofload.cli.launch.CommandName.Collector;
import dev.proofload.jvm.GcTuning;
import dev.proofload.jvm.JvmCommand;
import dev.proofload.jvm.JvmStartCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells a launcher how to start the command: it prints the words that go before the user's
 * arguments, one on each line.
 */
public final class Launch {
  /** These spare a relaunch. JUnit's discovery also runs the user's code, which must run once. */
  private static final Set<String> SHORT_PAUSE_FLAGS = Set.of("--rate", "--pace", "--junit");

  /** The exit status of a run that gives no answer. */
  private static final int INVALID = 3;

  private Launch() {}

  public static void main(String[] args) {
    // The Unix launcher hides these from this JVM, or an agent among them would run twice.
    String inherited = System.getProperty("proofload.inherited", "");
    List<String> javaCommand = javaCommand(List.of(args), inherited, Relaunch.SUPPORTED);
    exitUnlessJvmStarts(javaCommand, inherited);
    System.out.println(String.join("\n", javaCommand));
  }

  static void exitUnlessJvmStarts(List<String> javaCommand, String inherited) {
    Optional<String> startError = JvmStartCheck.problem(javaCommand, inherited);
    if (startError.isPresent()) {
      System.err.println("proofload: " + startError.get());
      Runtime.getRuntime().halt(INVALID);
    }
  }

  static List<String> javaCommand(List<String> args, String inherited, boolean canRelaunch) {
    CommandName command = args.isEmpty() ? null : CommandName.of(args.getFirst()).orElse(null);
    boolean noLoad = command == null || command.collector == Collector.THROUGHPUT;
    boolean planDecides = canRelaunch && command != null && command.collector == Collector.BY_PLAN;
    for (String arg : args) {
      String flag = arg.split("=", 2)[0];
      noLoad |= flag.equals("--nodes");
      planDecides &= !noLoad && !SHORT_PAUSE_FLAGS.contains(flag);
    }
    // This demo's target is its own heap, and a busy machine drags out a concurrent collection.
    boolean measuresOwnHeap = command == CommandName.DEMO && args.contains("leak");
    GcTuning tuning =
        noLoad || planDecides || measuresOwnHeap ? GcTuning.THROUGHPUT : GcTuning.SHORT_PAUSES;
    List<String> javaCommand = new ArrayList<>(JvmCommand.of(tuning, inherited).arguments());
    if (planDecides) {
      javaCommand.add("-D" + Relaunch.ALLOWED_PROPERTY + "=true");
    }
    javaCommand.add(Relaunch.MAIN_CLASS);
    return javaCommand;
  }
}
