package dev.proofload.console;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunFolder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the console's one run, from the press of Start to its verdict. */
final class RunController implements RunWatcher {
  /** Where the run stands. */
  enum Stage {
    IDLE,
    STARTING,
    RUNNING,
    STOPPING,
    OVER
  }

  /** The controller's state at one moment. {@code serial} goes up with each run. */
  record Status(int serial, Stage stage, String error, Optional<LiveRun> session) {}

  private int serial;
  private Stage stage = Stage.IDLE;
  private String error = "";
  private boolean closed;
  private @Nullable Event stopEvent;
  private volatile @Nullable LiveRun liveRun;

  synchronized Status status() {
    return new Status(serial, stage, error, Optional.ofNullable(liveRun));
  }

  /** Starts the run on its own thread, so that it outlives the request and the page. */
  synchronized void start(ConsoleCommands commands, List<String> arguments) {
    if (closed) {
      throw new BadInput("The console is closing.");
    } else if (busy()) {
      throw new BadInput("A run is under way. Stop it first: two would disturb each other.");
    }
    serial++;
    stage = Stage.STARTING;
    error = "";
    stopEvent = null;
    liveRun = null;
    Thread.ofPlatform().name("proofload-run").daemon().start(() -> execute(commands, arguments));
  }

  private void execute(ConsoleCommands commands, List<String> arguments) {
    String failure = "Proofload itself failed. Its terminal has the details.";
    try {
      commands.run(arguments, this);
      failure = "";
    } catch (BadInput e) {
      failure = String.valueOf(e.getMessage());
    } finally {
      finish(failure);
    }
  }

  synchronized void finish(String failure) {
    error = failure;
    liveRun = failure.isEmpty() ? liveRun : null;
    stage = liveRun == null ? Stage.IDLE : Stage.OVER;
    notifyAll();
  }

  /** A stop that comes while the plan is still being read takes effect as the run begins. */
  synchronized void stop(String why) {
    if (busy()) {
      stage = Stage.STOPPING;
      stopEvent = new Event(Event.Kind.INTERRUPTED, why);
      if (liveRun != null) {
        liveRun.stop(stopEvent);
      }
    }
  }

  /** Stops the run gracefully, waits until its files are written, and refuses further runs. */
  synchronized void shutDown() throws InterruptedException {
    closed = true;
    stop("The run was interrupted.");
    while (busy()) {
      wait();
    }
  }

  private boolean busy() {
    return stage != Stage.IDLE && stage != Stage.OVER;
  }

  @Override
  public synchronized void begin(Plan plan, Run run, RunFolder folder, RunCharts runCharts) {
    liveRun = new LiveRun(plan, run, folder, runCharts);
    if (stopEvent == null) {
      stage = Stage.RUNNING;
    } else {
      run.stop(stopEvent);
    }
  }

  @Override
  public void accept(HistoryEntry entry) {
    Optional.ofNullable(liveRun).ifPresent(it -> it.accept(entry));
  }

  @Override
  public void end(Result result) {
    Optional.ofNullable(liveRun).ifPresent(it -> it.end(result));
  }

  @Override
  public Duration lingerTime() {
    return Duration.ZERO;
  }

  @Override
  public void close() {}
}
