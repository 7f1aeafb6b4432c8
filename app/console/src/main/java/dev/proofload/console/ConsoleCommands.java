package dev.proofload.console;

import java.nio.file.Path;
import java.util.List;

/** The commands that the console runs. They throw {@code BadInput} for a user's mistake. */
public interface ConsoleCommands {
  /** Does what {@code proofload run} does with these arguments, to the end. */
  void run(List<String> arguments, RunWatcher watcher);

  /** The page of {@code proofload compare}. */
  String compare(Path reference, Path candidate);
}
