package dev.proofload.console;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunFolder;
import java.time.Duration;
import java.util.Optional;

/** {@code --ui}: the console of one run. It starts nothing, and reads no file. */
public final class RunConsole implements RunWatcher {
  /** A page that has not polled for this long is assumed to be closed or hidden. */
  private static final Duration PAGE_IDLE_TIMEOUT = Duration.ofSeconds(5);

  private final RunController controller = new RunController();
  private final ConsoleServer server;

  public RunConsole(int port) {
    server = new ConsoleServer(port, "--ui-port", controller);
    server.serve(request -> ConsoleServer.NOT_FOUND, false, liveRun -> Optional.empty());
  }

  /** The console's URL, with the token. */
  public String link() {
    return server.link();
  }

  @Override
  public void begin(Plan plan, Run run, RunFolder folder, RunCharts runCharts) {
    controller.begin(plan, run, folder, runCharts);
  }

  @Override
  public void accept(HistoryEntry entry) {
    controller.accept(entry);
  }

  @Override
  public void end(Result result) {
    controller.end(result);
    controller.finish("");
  }

  @Override
  public Duration lingerTime() {
    return server.nanosSincePendingPoll().map(PAGE_IDLE_TIMEOUT::minusNanos).orElse(Duration.ZERO);
  }

  @Override
  public void close() {
    server.close();
  }
}
