package dev.proofload.plan;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder for a plan, and a server that is its setting {@code base}. */
abstract class PlanFixture {
  @TempDir Path folder;
  EchoHttpServer server;
  final Map<String, String> settings = new HashMap<>();
  final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void serve() throws IOException {
    server = new EchoHttpServer();
    settings.put("base", server.url());
  }

  @AfterEach
  void stopServing() {
    server.close();
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Plan read(String yaml) {
    return PlanFile.at(write("plan.yaml", yaml)).settings(settings).environment(environment).read();
  }

  Result once(String yaml) {
    return read(yaml).load(load -> Load.iterations(1, 1)).run();
  }
}
