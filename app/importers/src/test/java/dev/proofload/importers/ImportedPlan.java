package dev.proofload.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.importers.curl.CurlImporter;
import dev.proofload.importers.draft.PlanGenerator;
import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.har.HarImporter;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.plan.PlanFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A plan that was written, and what was said about it. */
record ImportedPlan(Path file, String text, String summary) {
  static ImportedPlan of(Recording recording, RequestFilter filter, Path folder)
      throws IOException {
    try (recording) {
      Path file = PlanOutput.unusedPath(folder.resolve("plan.yaml"));
      String summary = String.join("\n", new PlanGenerator(recording, filter).write(file));
      return new ImportedPlan(file, Files.readString(file), summary);
    }
  }

  static ImportedPlan har(Object archive, RequestFilter filter, Path folder) throws IOException {
    return of(
        HarImporter.read(Files.writeString(folder.resolve("visit.har"), archive.toString())),
        filter,
        folder);
  }

  static ImportedPlan har(Object archive, Path folder) throws IOException {
    return har(archive, RequestFilter.DEFAULT, folder);
  }

  static ImportedPlan curl(String text, Path folder) throws IOException {
    return of(
        CurlImporter.read("curl.txt", new ByteArrayInputStream(text.getBytes(UTF_8))),
        RequestFilter.DEFAULT,
        folder);
  }

  /** Runs it once without thinking, with variables as {@code NAME=VALUE}. */
  void replay(StubServer server, String... variables) {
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
