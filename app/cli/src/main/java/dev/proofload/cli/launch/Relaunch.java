package dev.proofload.cli.launch;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.proofload.jvm.GcTuning;
import dev.proofload.jvm.JvmCommand;
import dev.proofload.text.Text;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Starts the command again, once, when its plan needs another collector or heap.
 *
 * <p>The new JVM replaces this one in its process. So there is no child to leave behind, and
 * signals, the terminal and the exit status need no passing on.
 */
public final class Relaunch {
  static final boolean SUPPORTED = File.separatorChar == '/';

  /** The property that the launcher sets when it could only guess. */
  static final String ALLOWED_PROPERTY = "proofload.relaunch";

  static final String MAIN_CLASS = "dev.proofload.cli.Main";

  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;

  private static volatile List<String> arguments = List.of();

  private interface LibC extends Library {
    int execv(String program, String[] javaCommand);

    int fcntl(int descriptor, int command, Object... values);
  }

  private Relaunch() {}

  public static void saveArguments(String[] args) {
    arguments = List.of(args);
  }

  /** Returns only if this JVM stays. Call it before anything that must not happen twice. */
  public static void ifNeededFor(GcTuning tuning) {
    if (System.clearProperty(ALLOWED_PROPERTY) == null) {
      return;
    }
    List<String> javaCommand = new ArrayList<>(JvmCommand.of(tuning).arguments());
    if (javaCommand.equals(JvmCommand.of(GcTuning.THROUGHPUT).arguments())
        || arguments.stream().anyMatch(Relaunch::namesAPipe)) {
      return;
    }
    javaCommand.add(MAIN_CLASS);
    Launch.exitUnlessJvmStarts(javaCommand, "");
    javaCommand.addAll(arguments);
    String error;
    try {
      error = "error " + replaceThisProcess(javaCommand);
    } catch (LinkageError e) {
      error = Text.plain(String.valueOf(e.getMessage()));
    }
    System.err.printf(
        "proofload: cannot change to the collector for this plan (%s), so pauses may be longer."
            + " Set PROOFLOAD_JAVA_OPTS=-XX:+UseZGC.%n",
        error);
  }

  /** Returns only on failure, with its number. */
  private static int replaceThisProcess(List<String> javaCommand) {
    LibC c = Native.load("c", LibC.class);
    // Java leaves its files open across an exec.
    for (String name : Objects.requireNonNullElse(new File("/dev/fd").list(), new String[0])) {
      int descriptor = Integer.parseInt(name);
      if (descriptor > 2) {
        c.fcntl(descriptor, F_SETFD, FD_CLOEXEC);
      }
    }
    c.execv(javaCommand.getFirst(), javaCommand.toArray(String[]::new));
    return Native.getLastError();
  }

  /** What came through a pipe, as with {@code -d @-}, cannot be read again. */
  static boolean namesAPipe(String argument) {
    String name = argument.replaceFirst("^.*[@=]", "");
    File file = new File(name);
    return argument.endsWith("@-")
        || name.startsWith("/dev/fd/")
        || (file.exists() && !file.isFile() && !file.isDirectory());
  }
}
