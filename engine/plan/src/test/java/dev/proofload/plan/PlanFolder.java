package dev.proofload.plan;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A folder for a plan that needs no server. */
abstract class PlanFolder {
  @TempDir Path folder;

  Plan read(String yaml) throws IOException {
    return PlanFile.at(Files.writeString(folder.resolve("plan.yaml"), yaml)).read();
  }

  Result once(String yaml) throws IOException {
    return read(yaml).load(load -> Load.iterations(1, 1)).run();
  }
}
