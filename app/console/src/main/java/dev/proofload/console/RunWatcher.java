package dev.proofload.console;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunFolder;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Shows a run to a client outside the process. It receives each entry, and never waits for the
 * client.
 */
public interface RunWatcher extends Consumer<HistoryEntry>, AutoCloseable {
  void begin(Plan plan, Run run, RunFolder folder, RunCharts runCharts);

  /** Called once the run's files are written. */
  void end(Result result);

  /** How much longer to keep serving, for a client that has not yet seen the run's end. */
  Duration lingerTime();

  @Override
  void close();
}
