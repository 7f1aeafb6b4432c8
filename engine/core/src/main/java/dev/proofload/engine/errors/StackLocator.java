package dev.proofload.engine.errors;

import dev.proofload.Scenario;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the line of a stack that a scenario's author would want to see. */
public final class StackLocator {
  private static final List<String> PLATFORM_PACKAGES =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "org.junit.",
          "org.assertj.",
          "org.hamcrest.");
  private static final List<String> PROOFLOAD_PACKAGES =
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
  public void register(Scenario scenario) {
    Class<?> type = scenario.getClass();
    boolean ours =
        PROOFLOAD_PACKAGES.stream().anyMatch(type.getName()::startsWith)
            && String.valueOf(type.getProtectionDomain().getCodeSource()).contains(".jar");
    if (!ours) {
      scenarios.add(outermost(type.getName()));
    }
  }

  /** The innermost line of a scenario's class, or else of any code that is not ours or Java's. */
  public Optional<String> of(StackTraceElement[] stack) {
    return Stream.concat(
            Stream.of(stack).filter(this::inScenario), Stream.of(stack).filter(this::inUsersCode))
        .findFirst()
        .map(StackLocator::format);
  }

  /** As {@link #of}, but only if the thread is running users' code and not ours on their behalf. */
  public Optional<String> ofBusy(StackTraceElement[] stack) {
    return Stream.of(stack)
        .filter(line -> !within(PLATFORM_PACKAGES, line))
        .findFirst()
        .filter(this::inUsersCode)
        .flatMap(line -> of(stack));
  }

  private boolean inScenario(StackTraceElement line) {
    return scenarios.contains(outermost(line.getClassName()));
  }

  private boolean inUsersCode(StackTraceElement line) {
    return inScenario(line)
        || !(within(PLATFORM_PACKAGES, line) || within(PROOFLOAD_PACKAGES, line));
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
