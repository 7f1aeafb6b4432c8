package dev.proofload.jvm;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * How every JVM of Proofload's is started: by the launchers, by a relaunch, and on a node.
 *
 * <p>It runs before each command, so it uses no lambda and no library, which are slow to load.
 */
public final class JvmCommand {
  private static final int JAVA = Runtime.version().feature();

  /**
   * A parked user's stack stays small only if its lowest frame is interpreted; see {@code Worker}.
   * And code that is inlined into a user's loop would have to be replaced in every user's stack.
   */
  static final List<String> JIT =
      List.of(
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=exclude,dev.proofload.engine.Worker::root",
          "-XX:CompileCommand=dontinline,dev.proofload.engine.*::turn");

  private final Tuning tuning;
  private final String own;
  private final String inherited;

  /**
   * @param own the user's options, split at spaces, which come after ours
   * @param inherited those that the JVM will find in its environment by itself
   */
  JvmCommand(Tuning tuning, String own, String inherited) {
    this.tuning = tuning;
    this.own = own.strip();
    this.inherited = inherited;
  }

  /** For a JVM with this one's Java, class path and environment. */
  public static JvmCommand of(Tuning tuning) {
    return of(tuning, "");
  }

  /** The same, for a JVM whose environment will also hold these options. */
  public static JvmCommand of(Tuning tuning, String hidden) {
    String inherited =
        String.join(
            " ",
            hidden,
            variable("JDK_JAVA_OPTIONS"),
            variable("JAVA_TOOL_OPTIONS"),
            variable("_JAVA_OPTIONS"));
    return new JvmCommand(tuning, variable("PROOFLOAD_JAVA_OPTS"), inherited);
  }

  /** The words for a JVM that keeps the classes that it loaded, for a quick start later. */
  public static List<String> rehearsal(Tuning tuning) {
    String output = JAVA < 25 ? "-XX:ArchiveClassesAtExit=" : "-XX:AOTCacheOutput=";
    List<String> words = new JvmCommand(tuning, "", output).words();
    words.add(output + cache(tuning));
    if (JAVA >= 25) {
      // Machine code for this processor must not travel to another in an archive.
      words.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching"));
    }
    return words;
  }

  /** The program, its options and its class path. Add a main class and its arguments. */
  public List<String> words() {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    words.add("--enable-native-access=ALL-UNNAMED");
    // Standard output is the command's.
    words.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    words.addAll(JIT);
    if (JAVA >= 23) {
      words.add("--sun-misc-unsafe-memory-access=allow");
    }
    if (JAVA >= 25) {
      words.add("-XX:+UseCompactObjectHeaders");
    }
    if (!userChose("-XX:\\+Use\\w+GC\\b")) {
      words.addAll(tuning.collector());
      if (!userChose("-Xm[snx]|RAM|HeapSize")) {
        words.addAll(tuning.heap());
      }
      File cache = cache(tuning);
      if (cache.isFile() && !userChose("AOT|-Xshare|Archive")) {
        words.add((JAVA < 25 ? "-XX:SharedArchiveFile=" : "-XX:AOTCache=").concat(cache.getPath()));
      }
    }
    if (!own.isEmpty()) {
      words.addAll(List.of(own.split("\\s+")));
    }
    words.addAll(List.of("-cp", System.getProperty("java.class.path")));
    return words;
  }

  /** It lies beside the command's jar. The JVM does without one that is not its own. */
  private static File cache(Tuning tuning) {
    File lib = new File(System.getProperty("java.class.path")).getParentFile();
    return new File(lib, tuning.cachedAs().name().toLowerCase(Locale.ROOT).concat(".cache"));
  }

  private boolean userChose(String pattern) {
    String all = String.join(" ", own, inherited);
    return !all.isBlank() && Pattern.compile(pattern).matcher(all).find();
  }

  private static String variable(String name) {
    return System.getenv().getOrDefault(name, "");
  }
}
