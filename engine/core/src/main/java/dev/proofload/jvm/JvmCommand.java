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
  private static final int JAVA_VERSION = Runtime.version().feature();

  /**
   * A parked user's stack stays small only if its lowest frame is interpreted; see {@code
   * VirtualUser}. And code that is inlined into a user's loop would have to be replaced in every
   * user's stack.
   */
  static final List<String> JIT_OPTIONS =
      List.of(
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=exclude,dev.proofload.engine.executor.VirtualUser::root",
          "-XX:CompileCommand=dontinline,dev.proofload.engine.executor.*::iterateOrWait");

  private final GcTuning tuning;
  private final String userOptions;
  private final String inherited;

  /**
   * @param userOptions the user's options, split at spaces, which come after ours
   * @param inherited those that the JVM will find in its environment by itself
   */
  JvmCommand(GcTuning tuning, String userOptions, String inherited) {
    this.tuning = tuning;
    this.userOptions = userOptions.strip();
    this.inherited = inherited;
  }

  /** For a JVM with this one's Java, class path and environment. */
  public static JvmCommand of(GcTuning tuning) {
    return of(tuning, "");
  }

  /** The same, for a JVM whose environment will also hold these options. */
  public static JvmCommand of(GcTuning tuning, String hidden) {
    String inherited =
        String.join(
            " ",
            hidden,
            variable("JDK_JAVA_OPTIONS"),
            variable("JAVA_TOOL_OPTIONS"),
            variable("_JAVA_OPTIONS"));
    return new JvmCommand(tuning, variable("PROOFLOAD_JAVA_OPTS"), inherited);
  }

  /** The arguments for a JVM that writes its loaded classes to a cache, for a quick start later. */
  public static List<String> trainingArguments(GcTuning tuning) {
    String output = JAVA_VERSION < 25 ? "-XX:ArchiveClassesAtExit=" : "-XX:AOTCacheOutput=";
    List<String> arguments = new JvmCommand(tuning, "", output).arguments();
    arguments.add(output + cache(tuning));
    if (JAVA_VERSION >= 25) {
      // Machine code for this processor must not end up in an archive that runs on another.
      arguments.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching"));
    }
    return arguments;
  }

  /** The program, its options and its class path. Add a main class and its arguments. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    arguments.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    arguments.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    arguments.add("--enable-native-access=ALL-UNNAMED");
    // The JVM must not write to the command's standard output.
    arguments.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    arguments.addAll(JIT_OPTIONS);
    if (JAVA_VERSION >= 23) {
      arguments.add("--sun-misc-unsafe-memory-access=allow");
    }
    if (JAVA_VERSION >= 25) {
      arguments.add("-XX:+UseCompactObjectHeaders");
    }
    if (!userChose("-XX:\\+Use\\w+GC\\b")) {
      arguments.addAll(tuning.collector());
      if (!userChose("-Xm[snx]|RAM|HeapSize")) {
        arguments.addAll(tuning.heap());
      }
      File cache = cache(tuning);
      if (cache.isFile() && !userChose("AOT|-Xshare|Archive")) {
        arguments.add(
            (JAVA_VERSION < 25 ? "-XX:SharedArchiveFile=" : "-XX:AOTCache=")
                .concat(cache.getPath()));
      }
    }
    if (!userOptions.isEmpty()) {
      arguments.addAll(List.of(userOptions.split("\\s+")));
    }
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    return arguments;
  }

  /** The cache is beside the command's jar. A JVM ignores a cache that another JVM made. */
  private static File cache(GcTuning tuning) {
    File lib = new File(System.getProperty("java.class.path")).getParentFile();
    return new File(lib, tuning.cachedAs().name().toLowerCase(Locale.ROOT).concat(".cache"));
  }

  private boolean userChose(String pattern) {
    String all = String.join(" ", userOptions, inherited);
    return !all.isBlank() && Pattern.compile(pattern).matcher(all).find();
  }

  private static String variable(String name) {
    return System.getenv().getOrDefault(name, "");
  }
}
