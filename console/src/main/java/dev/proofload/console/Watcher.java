package dev.proofload.console;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.figures.Entry;
import dev.proofload.report.History;
import dev.proofload.store.RunFolder;
import java.time.Duration;
import java.util.function.Consumer;

/** Shows a run to someone outside the process. It gets each entry, and never waits for them. */
public interface Watcher extends Consumer<Entry>, AutoCloseable {
  void begin(Plan plan, Run run, RunFolder folder, History history);

  /** The run's files are written. */
  void end(Result result);

  /** How much longer to stay, for someone who has yet to see the end. */
  Duration patience();

  @Override
  void close();
}
