package dev.proofload.cli.launch;

import dev.proofload.jvm.JvmCommand;
import dev.proofload.jvm.StartCheck;
import dev.proofload.jvm.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells a launcher how to start the command: it prints the words that go before the user's
 * arguments, one on each line.
 */
public final class Launch {
  private static final Set<String> SENDS_NO_LOAD =
      Set.of(
          "try",
          "fit",
          "compare",
          "reference",
          "trend",
          "report",
          "init",
          "import",
          "node",
          "schema",
          "completion");

  /** These spare a relaunch. JUnit's discovery also runs the user's code, which must run once. */
  private static final Set<String> SHORT_PAUSES = Set.of("--rate", "--pace", "--junit");

  /** The exit status of a run that gives no answer. */
  private static final int INVALID = 3;

  private Launch() {}

  public static void main(String[] args) {
    // The Unix launcher hides these from this JVM, or an agent among them would run twice.
    String inherited = System.getProperty("proofload.inherited", "");
    List<String> words = words(List.of(args), inherited, Relaunch.POSSIBLE);
    exitUnlessItStarts(words, inherited);
    System.out.println(String.join("\n", words));
  }

  static void exitUnlessItStarts(List<String> words, String inherited) {
    Optional<String> obstacle = StartCheck.obstacle(words, inherited);
    if (obstacle.isPresent()) {
      System.err.println("proofload: " + obstacle.get());
      Runtime.getRuntime().halt(INVALID);
    }
  }

  static List<String> words(List<String> args, String inherited, boolean canRelaunch) {
    String command = args.isEmpty() ? "-" : args.getFirst();
    boolean noLoad = command.startsWith("-") || SENDS_NO_LOAD.contains(command);
    boolean upToThePlan = canRelaunch && (command.equals("run") || command.equals("sweep"));
    for (String arg : args) {
      String flag = arg.split("=", 2)[0];
      noLoad |= flag.equals("--nodes");
      upToThePlan &= !noLoad && !SHORT_PAUSES.contains(flag);
    }
    // This demo's target is its own heap, and a busy machine drags out a concurrent collection.
    boolean collectsItself = command.equals("demo") && args.contains("leak");
    Tuning tuning =
        noLoad || upToThePlan || collectsItself ? Tuning.THROUGHPUT : Tuning.SHORT_PAUSES;
    List<String> words = new ArrayList<>(JvmCommand.of(tuning, inherited).words());
    if (upToThePlan) {
      words.add("-D" + Relaunch.ALLOWED + "=true");
    }
    words.add(Relaunch.MAIN);
    return words;
  }
}
