package dev.proofload.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.probes.ProcessGauges;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command and all the processes that it starts. They are found by descent and, on Linux, also by
 * session and by a marker in the environment, which catches those that have detached.
 */
final class ProcessTree implements AutoCloseable {
  private static final String MARK = "PROOFLOAD_TREE";
  private static final long TERM_TIMEOUT_NANOS = 1_000_000_000;
  private static final long KILL_TIMEOUT_NANOS = 1_500_000_000;

  /**
   * A separate session also keeps Ctrl-C in the terminal from reaching the command, where it would
   * count as a failure.
   */
  private static final Optional<Path> SETSID =
      CommandScenario.find("setsid", Path.of("/usr/bin"))
          .filter(p -> Files.exists(Path.of("/proc/self")));

  /**
   * Kills the tree when its standard input closes, which happens only if this JVM dies without
   * cleaning up, as on SIGKILL.
   */
  private static final String CLEANUP_SCRIPT =
      """
      while read -r line; do group=$line; done
      [ -z "$group" ] || kill -9 "-$group"
      for round in 1 2 3; do
        for file in $(grep -lszxF "$0" /proc/[0-9]*/environ); do
          pid=${file#/proc/}; kill -9 "${pid%/environ}"
        done
      done
      """;

  private final String mark = UUID.randomUUID().toString();
  private final Set<ProcessHandle> members = new LinkedHashSet<>();
  private Set<ProcessHandle> preexisting = Set.of();
  private @Nullable Process cleanupProcess;
  private long session;
  private boolean closed;

  synchronized Process start(ProcessBuilder builder) throws IOException, InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    if (SETSID.isPresent()) {
      String setsid = SETSID.get().toString();
      builder.command(Stream.concat(Stream.of(setsid), builder.command().stream()).toList());
      if (cleanupProcess == null) {
        cleanupProcess =
            startSilently(List.of(setsid, "sh", "-c", CLEANUP_SCRIPT, MARK + "=" + mark));
      }
    }
    builder.environment().put(MARK, mark);
    preexisting = ProcessHandle.allProcesses().collect(Collectors.toSet());
    Process process = builder.start();
    members.add(process.toHandle());
    session = process.pid();
    process.getOutputStream().close();
    sendToCleanup(Long.toString(session));
    return process;
  }

  /** Those that are running, the command itself first. */
  synchronized List<ProcessHandle> members() {
    members.removeIf(process -> !process.isAlive());
    if (session != 0) {
      ProcessHandle.allProcesses()
          .filter(process -> !preexisting.contains(process) && !members.contains(process))
          .filter(
              process -> process.parent().filter(members::contains).isPresent() || ours(process))
          .forEachOrdered(members::add);
    }
    return members.stream().filter(ProcessGauges::isRunning).toList();
  }

  private boolean ours(ProcessHandle process) {
    try {
      Path folder = Path.of("/proc", Long.toString(process.pid()));
      String stat = Files.readString(folder.resolve("stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 5);
      return (SETSID.isPresent() && fields[3].equals(Long.toString(session)))
          || Files.readString(folder.resolve("environ"), ISO_8859_1).contains(MARK + "=" + mark);
    } catch (IOException | IndexOutOfBoundsException goneOrNotOurs) {
      return false;
    }
  }

  void terminate() {
    members().forEach(ProcessHandle::destroy);
  }

  /** Ends the processes that an exited command left behind: SIGTERM first, then SIGKILL. */
  void end() throws InterruptedException {
    List<ProcessHandle> left = members();
    left.forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + TERM_TIMEOUT_NANOS;
    for (; !left.isEmpty() && System.nanoTime() < deadline; left = members()) {
      Thread.sleep(20);
    }
    kill();
  }

  void suspend() {
    List<String> arguments = new ArrayList<>(List.of("sh", "-c", "kill -STOP \"$@\"", "sh"));
    members().forEach(process -> arguments.add(Long.toString(process.pid())));
    try {
      startSilently(arguments).getOutputStream().close();
    } catch (IOException noShell) {
      // They run on, and can still be attached to.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    kill();
    if (cleanupProcess != null) {
      // Process.destroy would close the script's input, which triggers the cleanup.
      cleanupProcess.toHandle().destroyForcibly();
    }
  }

  /** Repeats until none is left, since a process may fork before it is killed. */
  private synchronized void kill() {
    long deadline = System.nanoTime() + KILL_TIMEOUT_NANOS;
    for (var left = members(); !left.isEmpty() && System.nanoTime() < deadline; left = members()) {
      left.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(5_000_000);
    }
    session = 0;
    sendToCleanup("");
  }

  private void sendToCleanup(String group) {
    try {
      if (cleanupProcess != null) {
        cleanupProcess.outputWriter().append(group).append('\n').flush();
      }
    } catch (IOException killed) {
      cleanupProcess = null;
    }
  }

  private static Process startSilently(List<String> arguments) throws IOException {
    return new ProcessBuilder(arguments)
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.DISCARD)
        .start();
  }
}
