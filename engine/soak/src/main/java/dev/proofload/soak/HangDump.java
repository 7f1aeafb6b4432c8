package dev.proofload.soak;

import dev.proofload.probes.ProcessGauges;
import dev.proofload.text.Text;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The stack traces of a hung module or user.
 *
 * @param cause a clause that says what it was doing
 */
record HangDump(String cause, String text) {
  private static final int MAX_FRAMES = 60;
  private static final int MAX_PROCESSES = 20;
  private static final int MAX_JVM_LINES = 600;

  /** A thread, and the chain of threads that hold what it waits for. */
  static HangDump of(Thread thread) {
    StackTraceElement[] frames = thread.getStackTrace();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    ThreadInfo info = threads.getThreadInfo(thread.threadId(), MAX_FRAMES);
    StringBuilder text = new StringBuilder();
    if (info == null) {
      text.append("\"%s\" %s\n%s".formatted(thread.getName(), thread.getState(), lines(frames)));
    }
    Set<Long> seen = new HashSet<>();
    while (info != null && seen.add(info.getThreadId())) {
      text.append("\"%s\" %s".formatted(info.getThreadName(), info.getThreadState()))
          .append(
              info.getLockOwnerName() == null
                  ? ""
                  : " on %s, held by \"%s\"".formatted(info.getLockName(), info.getLockOwnerName()))
          .append('\n')
          .append(lines(info.getStackTrace()));
      long owner = info.getLockOwnerId();
      info = owner > 0 ? threads.getThreadInfo(owner, MAX_FRAMES) : null;
    }
    String where =
        Stream.of(frames)
            .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
            .filter(
                frame -> !frame.getClassName().matches("dev\\.proofload\\.(?!demo).*|io\\.netty.*"))
            .findFirst()
            .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
            .orElse("");
    String doing =
        info != null
            ? "it was in a deadlock"
            : thread.getState() == Thread.State.RUNNABLE
                ? "it was still running"
                : "it was waiting";
    return new HangDump(doing + where, text.toString());
  }

  /** Processes with their states, and the threads of those that are JVMs. */
  static String of(Collection<ProcessHandle> processes) {
    StringBuilder text = new StringBuilder();
    for (ProcessHandle process : processes.stream().limit(MAX_PROCESSES).toList()) {
      ProcessGauges.describe(process).ifPresent(line -> text.append(line).append('\n'));
      if (process.info().command().filter(path -> path.endsWith("/java")).isPresent()) {
        text.append(threadsOf(process));
      }
    }
    return text.toString();
  }

  private static String threadsOf(ProcessHandle jvm) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    try {
      Process dump =
          new ProcessBuilder(jcmd.toString(), "" + jvm.pid(), "Thread.print")
              .redirectErrorStream(true)
              .start();
      CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS)
          .execute(dump.toHandle()::destroyForcibly);
      try (var output = dump.inputReader()) {
        return output.lines().limit(MAX_JVM_LINES).collect(Collectors.joining("\n", "", "\n"));
      }
    } catch (IOException e) {
      return "  (no threads: " + Text.plain(String.valueOf(e.getMessage())) + ")\n";
    }
  }

  private static String lines(StackTraceElement[] frames) {
    return Stream.of(frames)
        .limit(MAX_FRAMES)
        .map(frame -> "    at " + frame + "\n")
        .collect(Collectors.joining("", "", "\n"));
  }
}
