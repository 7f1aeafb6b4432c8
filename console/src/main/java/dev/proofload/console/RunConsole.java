package dev.proofload.console;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.figures.Entry;
import dev.proofload.report.History;
import dev.proofload.store.RunFolder;
import java.time.Duration;
import java.util.Optional;

/** {@code --ui}: the console of one run. It starts nothing, and reads no file. */
public final class RunConsole implements Watcher {
  /** A page that has not asked for this long is closed, or out of sight. */
  private static final Duration GONE = Duration.ofSeconds(5);

  private final Desk desk = new Desk();
  private final Site site;

  public RunConsole(int port) {
    site = new Site(port, "--ui-port", desk);
    site.serve(request -> Site.NOT_FOUND, false, session -> Optional.empty());
  }

  /** With the token. */
  public String link() {
    return site.link();
  }

  @Override
  public void begin(Plan plan, Run run, RunFolder folder, History history) {
    desk.begin(plan, run, folder, history);
  }

  @Override
  public void accept(Entry entry) {
    desk.accept(entry);
  }

  @Override
  public void end(Result result) {
    desk.end(result);
    desk.finish("");
  }

  @Override
  public Duration patience() {
    return site.awaitingEndFor().map(GONE::minusNanos).orElse(Duration.ZERO);
  }

  @Override
  public void close() {
    site.close();
  }
}
