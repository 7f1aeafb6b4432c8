package dev.proofload.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.importers.curl.Curl;
import dev.proofload.importers.draft.Draft;
import dev.proofload.importers.draft.Keep;
import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.har.Har;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.plan.PlanFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A plan that was written, and what was said about it. */
record Imported(Path file, String text, String summary) {
  static Imported of(Recording recording, Keep keep, Path folder) throws IOException {
    try (recording) {
      Path file = PlanOutput.free(folder.resolve("plan.yaml"));
      String summary = String.join("\n", new Draft(recording, keep).write(file));
      return new Imported(file, Files.readString(file), summary);
    }
  }

  static Imported har(Object archive, Keep keep, Path folder) throws IOException {
    return of(
        Har.read(Files.writeString(folder.resolve("visit.har"), archive.toString())), keep, folder);
  }

  static Imported har(Object archive, Path folder) throws IOException {
    return har(archive, Keep.DEFAULT, folder);
  }

  static Imported curl(String text, Path folder) throws IOException {
    return of(
        Curl.read("curl.txt", new ByteArrayInputStream(text.getBytes(UTF_8))),
        Keep.DEFAULT,
        folder);
  }

  /** Runs it once without thinking, with variables as {@code NAME=VALUE}. */
  void replay(Server server, String... variables) {
    plan(server.url(), variables).read().tryOnce(line -> {}).assertPassed();
  }

  Result run(String base, int users, int iterations, String... variables) {
    return plan(base, variables).read().load(load -> Load.iterations(users, iterations)).run();
  }

  private PlanFile plan(String base, String... variables) {
    Map<String, String> environment = new HashMap<>();
    for (String variable : variables) {
      environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
    }
    // Every server of the plan is pointed at the test's own.
    Map<String, String> settings = new HashMap<>(Map.of("base", base));
    summary
        .lines()
        .filter(line -> line.startsWith("It also loads"))
        .forEach(line -> settings.put(line.replaceAll(".*--set |=URL.", ""), base));
    return PlanFile.at(file).settings(settings).environment(environment);
  }
}
