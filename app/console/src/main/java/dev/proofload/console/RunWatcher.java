package dev.proofload.console;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunFolder;
import java.time.Duration;
import java.util.function.Consumer;

/** Shows a run to someone outside the process. It gets each entry, and never waits for them. */
public interface RunWatcher extends Consumer<HistoryEntry>, AutoCloseable {
  void begin(Plan plan, Run run, RunFolder folder, RunCharts runCharts);

  /** The run's files are written. */
  void end(Result result);

  /** How much longer to stay, for someone who has yet to see the end. */
  Duration lingerTime();

  @Override
  void close();
}
