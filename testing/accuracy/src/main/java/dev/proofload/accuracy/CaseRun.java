package dev.proofload.accuracy;

import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;

/** One run of a case: the command under study, a folder to run it in, and seeded randomness. */
record CaseRun(String command, Path folder, RandomGenerator random) {
  private static final int MAX_MINUTES = 5;

  /** What the command answered, by its exit status. */
  enum ExitVerdict {
    PASS,
    FAIL,
    UNDECIDED
  }

  record CommandResult(ExitVerdict verdict, JsonNode json) {}

  /**
   * Runs the command with {@code --json}, and keeps what it printed under the given name.
   *
   * @param arguments separated by spaces, so a rule is written without any
   */
  CommandResult runCommand(String name, String arguments) throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(List.of(command));
    line.addAll(List.of((arguments + " --json --out " + name).split(" ", -1)));
    Path json = folder.resolve(name + ".json");
    Path log = folder.resolve(name + ".log");
    var builder = new ProcessBuilder(line).directory(folder.toFile());
    try (StudyProcess child =
        new StudyProcess(builder.redirectOutput(json.toFile()).redirectError(log.toFile()))) {
      if (!child.process().waitFor(MAX_MINUTES, TimeUnit.MINUTES)) {
        throw new IOException("'%s' did not end".formatted(arguments));
      }
      int status = child.process().exitValue();
      if (Files.size(json) == 0 || !List.of(0, 1, 3).contains(status)) {
        throw new IOException("'%s' gave status %s and no answer".formatted(arguments, status));
      }
      ExitVerdict verdict =
          status == 0 ? ExitVerdict.PASS : status == 1 ? ExitVerdict.FAIL : ExitVerdict.UNDECIDED;
      return new CommandResult(verdict, Json.MAPPER.readTree(json));
    }
  }
}
