package dev.proofload.http.yaml;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.plan.PlanFile;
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
public abstract class PlanFixture {
  @TempDir protected Path folder;
  protected EchoHttpServer server;
  protected final Map<String, String> settings = new HashMap<>();
  protected final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  protected void serve() throws IOException {
    server = new EchoHttpServer();
    settings.put("base", server.url());
  }

  @AfterEach
  protected void stopServing() {
    server.close();
  }

  protected Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected Plan read(String yaml) {
    return PlanFile.at(write("plan.yaml", yaml)).settings(settings).environment(environment).read();
  }

  protected Result once(String yaml) {
    return read(yaml).load(load -> Load.iterations(1, 1)).run();
  }
}
