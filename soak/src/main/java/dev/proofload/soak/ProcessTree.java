package dev.proofload.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.probes.Processes;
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
 * A command and all that it starts. A process belongs to it by descent, or on Linux by its session
 * or a mark in its environment, which find those that have detached.
 */
final class ProcessTree implements AutoCloseable {
  private static final String MARK = "PROOFLOAD_TREE";
  private static final long TO_GO_QUIETLY = 1_000_000_000;
  private static final long TO_DIE = 1_500_000_000;

  /** A session of its own also keeps a terminal's Ctrl-C from reading as the command's failure. */
  private static final Optional<Path> SETSID =
      CommandRun.find("setsid", Path.of("/usr/bin"))
          .filter(p -> Files.exists(Path.of("/proc/self")));

  /** Its input ends only when this JVM dies without cleaning up, as on SIGKILL. */
  private static final String GUARD =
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
  private Set<ProcessHandle> strangers = Set.of();
  private @Nullable Process guard;
  private long session;
  private boolean closed;

  synchronized Process start(ProcessBuilder builder) throws IOException, InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    if (SETSID.isPresent()) {
      String setsid = SETSID.get().toString();
      builder.command(Stream.concat(Stream.of(setsid), builder.command().stream()).toList());
      if (guard == null) {
        guard = quietly(List.of(setsid, "sh", "-c", GUARD, MARK + "=" + mark));
      }
    }
    builder.environment().put(MARK, mark);
    strangers = ProcessHandle.allProcesses().collect(Collectors.toSet());
    Process process = builder.start();
    members.add(process.toHandle());
    session = process.pid();
    process.getOutputStream().close();
    tellGuard(Long.toString(session));
    return process;
  }

  /** Those that are running, the command itself first. */
  synchronized List<ProcessHandle> members() {
    members.removeIf(process -> !process.isAlive());
    if (session != 0) {
      ProcessHandle.allProcesses()
          .filter(process -> !strangers.contains(process) && !members.contains(process))
          .filter(
              process -> process.parent().filter(members::contains).isPresent() || ours(process))
          .forEachOrdered(members::add);
    }
    return members.stream().filter(Processes::running).toList();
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

  /** Ends what a command that has exited left behind, gently at first. */
  void end() throws InterruptedException {
    List<ProcessHandle> left = members();
    left.forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + TO_GO_QUIETLY;
    for (; !left.isEmpty() && System.nanoTime() < deadline; left = members()) {
      Thread.sleep(20);
    }
    kill();
  }

  void suspend() {
    List<String> words = new ArrayList<>(List.of("sh", "-c", "kill -STOP \"$@\"", "sh"));
    members().forEach(process -> words.add(Long.toString(process.pid())));
    try {
      quietly(words).getOutputStream().close();
    } catch (IOException noShell) {
      // They run on, and can still be attached to.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    kill();
    if (guard != null) {
      // Not through the Process, which would close its input and so set it off.
      guard.toHandle().destroyForcibly();
    }
  }

  /** Again and again, since a process may fork as it is found. */
  private synchronized void kill() {
    long deadline = System.nanoTime() + TO_DIE;
    for (var left = members(); !left.isEmpty() && System.nanoTime() < deadline; left = members()) {
      left.forEach(ProcessHandle::destroyForcibly);
      LockSupport.parkNanos(5_000_000);
    }
    session = 0;
    tellGuard("");
  }

  private void tellGuard(String group) {
    try {
      if (guard != null) {
        guard.outputWriter().append(group).append('\n').flush();
      }
    } catch (IOException killed) {
      guard = null;
    }
  }

  private static Process quietly(List<String> words) throws IOException {
    return new ProcessBuilder(words)
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.DISCARD)
        .start();
  }
}
