package dev.proofload.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds out beforehand whether a JVM can start. One that cannot exits with 1, which would read as
 * the target's failure.
 *
 * <p>A trial start takes time, so there is one only with a limit on the process or with options of
 * the user's. It runs before each command, so like {@link JvmCommand} it uses no lambda.
 */
public final class JvmStartCheck {
  /** With fewer file descriptors, Java skips jars that it cannot open, and misses their classes. */
  private static final int MIN_OPEN_FILES = 256;

  private static final int LOW_PROCESS_LIMIT = 1024;

  private static final List<String> INHERITED =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private JvmStartCheck() {}

  /**
   * Why the JVM would not start, in sentences.
   *
   * @param arguments the program, its options and its main class
   * @param hidden options that its environment will hold, and this one's does not
   */
  public static Optional<String> problem(List<String> arguments, String hidden) {
    String limits = limits();
    long files = limit(limits, "open files");
    if (files < MIN_OPEN_FILES) {
      return Optional.of(
          "Java cannot start with a limit of %s open files. Raise 'ulimit -n' to at least %s."
              .formatted(files, MIN_OPEN_FILES));
    }
    List<String> suspects = possibleCauses(limits, hidden);
    if (suspects.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> cause = tryToStart(arguments, hidden);
    return cause.isEmpty()
        ? cause
        : Optional.of(
            "Java cannot start: %s. Check %s."
                .formatted(cause.get(), String.join(" and ", suspects)));
  }

  private static List<String> possibleCauses(String limits, String hidden) {
    List<String> suspects = new ArrayList<>();
    if (limit(limits, "file size") < Long.MAX_VALUE) {
      suspects.add("'ulimit -f' (ZGC keeps its heap in a file)");
    }
    if (limit(limits, "address space") < Long.MAX_VALUE) {
      suspects.add("'ulimit -v'");
    }
    if (limit(limits, "data size") < Long.MAX_VALUE) {
      suspects.add("'ulimit -d'");
    }
    if (limit(limits, "processes") < LOW_PROCESS_LIMIT) {
      suspects.add("'ulimit -u'");
    }
    Map<String, String> environment = System.getenv();
    if (!environment.getOrDefault("PROOFLOAD_JAVA_OPTS", "").isBlank()) {
      suspects.add("PROOFLOAD_JAVA_OPTS");
    }
    boolean inherits = !hidden.isBlank();
    for (String name : INHERITED) {
      inherits |= environment.containsKey(name);
    }
    if (inherits) {
      suspects.add("the options in " + String.join(", ", INHERITED));
    }
    return suspects;
  }

  /** The JVM's output if it could not load the main class, which it does not run. */
  private static Optional<String> tryToStart(List<String> arguments, String hidden) {
    List<String> trial = new ArrayList<>();
    for (String word : arguments) {
      if (!withoutAgents(word).isEmpty()) {
        trial.add(word);
      }
    }
    trial.addAll(trial.size() - 1, List.of("-XX:-AlwaysPreTouch", "--dry-run"));
    ProcessBuilder builder = new ProcessBuilder(trial).redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.put(
        "JDK_JAVA_OPTIONS", environment.getOrDefault("JDK_JAVA_OPTIONS", "") + " " + hidden);
    for (String name : INHERITED) {
      environment.put(name, withoutAgents(environment.getOrDefault(name, "")));
    }
    try {
      Process java = builder.start();
      String output = new String(java.getInputStream().readAllBytes(), UTF_8);
      int status = java.waitFor();
      return status == 0 ? Optional.empty() : Optional.of(cause(output, status));
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  /** An agent must not run twice. One whose jar is missing stays, so that the JVM reports it. */
  private static String withoutAgents(String options) {
    Matcher agent =
        Pattern.compile("(?<!\\S)-(?:javaagent:([^=\\s]+)|agentlib:|agentpath:|Xrun)\\S*")
            .matcher(options);
    StringBuilder rest = new StringBuilder();
    while (agent.find()) {
      boolean missing = agent.group(1) != null && !new File(agent.group(1)).exists();
      agent.appendReplacement(rest, missing ? "$0" : "");
    }
    return agent.appendTail(rest).toString();
  }

  /** Leaves out the JVM's echo of its options, which may hold secrets, and its stock lines. */
  private static String cause(String output, int status) {
    Pattern noise =
        Pattern.compile("Picked up |Could not create the Java|fatal exception|during initiali");
    List<String> lines = new ArrayList<>();
    for (String line : output.lines().toList()) {
      String text = line.replaceAll("^[#\\s]+|[.\\s]+$", "");
      if (lines.size() < 2 && !text.isEmpty() && !noise.matcher(text).find()) {
        lines.add(text);
      }
    }
    return lines.isEmpty() ? "it ended with status " + status : String.join("; ", lines);
  }

  /** Linux's table of this process's limits; empty on other systems. */
  private static String limits() {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  private static long limit(String limits, String name) {
    String label = "Max ".concat(name);
    int at = limits.indexOf(label);
    if (at < 0) {
      return Long.MAX_VALUE;
    }
    String rest = limits.substring(at + label.length()).stripLeading();
    String soft = rest.substring(0, rest.indexOf(' '));
    // Over 18 digits counts as no limit, and may not fit in a long.
    return soft.equals("unlimited") || soft.length() > 18 ? Long.MAX_VALUE : Long.parseLong(soft);
  }
}
