package dev.proofload.engine;

import dev.proofload.Scenario;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the line of a stack that a scenario's author would want to see. */
final class Whereabouts {
  private static final List<String> PLATFORM =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "org.junit.",
          "org.assertj.",
          "org.hamcrest.");
  private static final List<String> OURS =
      List.of(
          "dev.proofload.",
          "io.netty.",
          "tools.jackson.",
          "org.jsoup.",
          "com.jayway.",
          "org.HdrHistogram.");

  private final Set<String> scenarios = ConcurrentHashMap.newKeySet();

  /**
   * A scenario from our own jars, such as a mix or a YAML plan, has no lines that its author wrote.
   */
  void know(Scenario scenario) {
    Class<?> type = scenario.getClass();
    boolean ours =
        OURS.stream().anyMatch(type.getName()::startsWith)
            && String.valueOf(type.getProtectionDomain().getCodeSource()).contains(".jar");
    if (!ours) {
      scenarios.add(outermost(type.getName()));
    }
  }

  /** The innermost line of a scenario's class, or else of any code that is not ours or Java's. */
  Optional<String> of(StackTraceElement[] stack) {
    return Stream.concat(
            Stream.of(stack).filter(this::inScenario), Stream.of(stack).filter(this::inUsersCode))
        .findFirst()
        .map(Whereabouts::format);
  }

  /** As {@link #of}, but only if the thread is running users' code and not ours on their behalf. */
  Optional<String> ofBusy(StackTraceElement[] stack) {
    return Stream.of(stack)
        .filter(line -> !within(PLATFORM, line))
        .findFirst()
        .filter(this::inUsersCode)
        .flatMap(line -> of(stack));
  }

  private boolean inScenario(StackTraceElement line) {
    return scenarios.contains(outermost(line.getClassName()));
  }

  private boolean inUsersCode(StackTraceElement line) {
    return inScenario(line) || !(within(PLATFORM, line) || within(OURS, line));
  }

  private static boolean within(List<String> packages, StackTraceElement line) {
    return packages.stream().anyMatch(line.getClassName()::startsWith);
  }

  private static String outermost(String className) {
    int nested = className.indexOf('$');
    return nested < 0 ? className : className.substring(0, nested);
  }

  private static String format(StackTraceElement line) {
    return Text.plain(
        line.getFileName() == null
            ? line.getClassName() + "." + line.getMethodName()
            : line.getFileName() + ":" + line.getLineNumber());
  }
}
