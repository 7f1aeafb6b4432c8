package dev.proofload.probes;

import dev.proofload.Reading;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a process across restarts: when it ends, a new one with the same command line replaces it.
 */
final class ProcessTracker {
  private final String probe;
  private final ProcessHandle first;
  private final ProcessHandle.Info identity;
  private final Set<ProcessHandle> siblings;
  private @Nullable ProcessHandle current;

  ProcessTracker(String probe, int pid) {
    this.probe = probe;
    first =
        ProcessHandle.of(pid)
            .filter(ProcessGauges::isRunning)
            .orElseThrow(() -> ProcessProbe.noSuchProcess(probe, pid));
    identity = first.info();
    current = first;
    siblings =
        ProcessHandle.allProcesses().filter(this::hasSameCommand).collect(Collectors.toSet());
  }

  ProcessHandle first() {
    return first;
  }

  /**
   * The target's current process. If the previous one ended, a restart is recorded in the reading.
   */
  Optional<ProcessHandle> current(Reading into) {
    if (current != null && !ProcessGauges.isRunning(current)) {
      into.restart("The process %s, which %s watches, ended.".formatted(current.pid(), probe));
      current = null;
    }
    if (current == null) {
      current =
          ProcessHandle.allProcesses()
              .filter(p -> hasSameCommand(p) && !siblings.contains(p) && ProcessGauges.isRunning(p))
              .filter(p -> p.parent().filter(this::hasSameCommand).isEmpty())
              .min(Comparator.comparingLong(ProcessHandle::pid))
              .orElse(null);
    }
    return Optional.ofNullable(current);
  }

  private boolean hasSameCommand(ProcessHandle process) {
    ProcessHandle.Info info = process.info();
    return identity.commandLine().isPresent()
        && info.commandLine().equals(identity.commandLine())
        && info.user().equals(identity.user());
  }
}
