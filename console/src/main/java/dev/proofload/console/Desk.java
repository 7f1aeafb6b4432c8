package dev.proofload.console;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.report.History;
import dev.proofload.store.RunFolder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the console's one run, from the press of Start to its verdict. */
final class Desk implements Watcher {
  /** Where the run stands. */
  enum Stage {
    IDLE,
    STARTING,
    RUNNING,
    STOPPING,
    OVER
  }

  /** The desk at one moment. {@code serial} tells one run from the next. */
  record Standing(int serial, Stage stage, String mistake, Optional<Session> session) {}

  private int serial;
  private Stage stage = Stage.IDLE;
  private String mistake = "";
  private boolean closed;
  private @Nullable Event stopped;
  private volatile @Nullable Session session;

  synchronized Standing standing() {
    return new Standing(serial, stage, mistake, Optional.ofNullable(session));
  }

  /** Runs on a thread of its own, so that no request, and no page, owns the run. */
  synchronized void start(Commands commands, List<String> arguments) {
    if (closed) {
      throw new BadInput("The console is closing.");
    } else if (busy()) {
      throw new BadInput("A run is under way. Stop it first: two would disturb each other.");
    }
    serial++;
    stage = Stage.STARTING;
    mistake = "";
    stopped = null;
    session = null;
    Thread.ofPlatform().name("proofload-run").daemon().start(() -> execute(commands, arguments));
  }

  private void execute(Commands commands, List<String> arguments) {
    String trouble = "Proofload itself failed. Its terminal has the details.";
    try {
      commands.run(arguments, this);
      trouble = "";
    } catch (BadInput e) {
      trouble = String.valueOf(e.getMessage());
    } finally {
      finish(trouble);
    }
  }

  synchronized void finish(String trouble) {
    mistake = trouble;
    session = trouble.isEmpty() ? session : null;
    stage = session == null ? Stage.IDLE : Stage.OVER;
    notifyAll();
  }

  /** A stop that comes while the plan is still being read takes effect as the run begins. */
  synchronized void stop(String why) {
    if (busy()) {
      stage = Stage.STOPPING;
      stopped = new Event(Event.Kind.INTERRUPTED, why);
      if (session != null) {
        session.stop(stopped);
      }
    }
  }

  /** Stops the run in good order, waits for its files, and takes no other. */
  synchronized void clear() throws InterruptedException {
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
  public synchronized void begin(Plan plan, Run run, RunFolder folder, History history) {
    session = new Session(plan, run, folder, history);
    if (stopped == null) {
      stage = Stage.RUNNING;
    } else {
      run.stop(stopped);
    }
  }

  @Override
  public void accept(Entry entry) {
    Optional.ofNullable(session).ifPresent(it -> it.accept(entry));
  }

  @Override
  public void end(Result result) {
    Optional.ofNullable(session).ifPresent(it -> it.end(result));
  }

  @Override
  public Duration patience() {
    return Duration.ZERO;
  }

  @Override
  public void close() {}
}
