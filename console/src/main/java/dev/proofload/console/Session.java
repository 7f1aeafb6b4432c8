package dev.proofload.console;

import dev.proofload.BadInput;
import dev.proofload.Kind;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.report.History;
import dev.proofload.report.Live;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.Tables;
import dev.proofload.store.RunFolder;
import dev.proofload.text.Text;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run as pages see it. Pages ask for the present state, so nothing is kept or queued for any of
 * them, and the lock that the interval writer needs is never held across a socket.
 */
final class Session {
  /** A scenario whose level can be changed, in users or, if it is open, in arrivals per second. */
  record Dial(String name, boolean open, double level) {}

  /** The verdict, in words. */
  record Ending(String verdict, Tone tone, String reason) {}

  /** All that a page shows but the users. */
  record View(
      String title,
      String folder,
      List<Dial> dials,
      Live.Now now,
      Live.Charts charts,
      Live.SoFar soFar,
      @Nullable Ending ending) {}

  private final Plan plan;
  private final Run run;
  private final RunFolder folder;
  private final Live live;
  private final Rationed<Live.Charts> charts;
  private final Rationed<Live.SoFar> soFar;
  private final Rationed<Roster> roster;
  private volatile List<Dial> dials = List.of();
  private volatile @Nullable Ending ending;

  Session(Plan plan, Run run, RunFolder folder, History history) {
    this.plan = plan;
    this.run = run;
    this.folder = folder;
    this.live = new Live(history);
    this.charts = rationed(live::charts);
    this.soFar = rationed(() -> Live.soFar(run.soFar()));
    this.roster = rationed(() -> new Roster(run.users()));
  }

  void accept(Entry entry) {
    live.accept(entry);
    if (entry instanceof Outline outline) {
      offer(outline);
    } else if (entry instanceof Entry.Steered steered) {
      offer(steered.outline());
    } else if (entry instanceof Entry.End) {
      dials = List.of();
    }
  }

  /** A sweep or a search draws its answer from the levels that it chose itself. */
  private void offer(Outline outline) {
    if (plan.kind().name().equals(Kind.RUN.name())) {
      dials =
          outline.scenarios().stream()
              .map(part -> new Dial(part.name(), part.open(), part.stages().getLast().to()))
              .toList();
    }
  }

  void end(Result result) {
    List.of(charts, soFar, roster).forEach(Rationed::forget);
    ending = new Ending(Tables.verdict(result), Tables.tone(result), Text.plain(result.reason()));
  }

  void stop(Event why) {
    run.stop(why);
  }

  void steer(int scenario, double level) {
    if (dials.isEmpty()) {
      throw new BadInput("The load can be changed only in a plain run, while it is under way.");
    }
    run.steer(scenario, level);
  }

  RunFolder folder() {
    return folder;
  }

  View view() {
    Ending ended = ending; // Read first, so that a verdict never comes with older figures.
    return new View(
        Text.plain(plan.title()),
        folder.path().toString(),
        dials,
        live.now(),
        charts.get(),
        soFar.get(),
        ended);
  }

  Roster users() {
    return roster.get();
  }

  private static <T> Rationed<T> rationed(Supplier<T> maker) {
    return new Rationed<>(
        maker, System::nanoTime, ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
  }
}
