package dev.proofload.cli.terminal;

import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.UserStatus;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.live.PhaseProgress;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows a run's progress: redrawn in place on a terminal, or as log lines at growing intervals. */
public final class LiveView implements Consumer<HistoryEntry>, AutoCloseable {
  private static final int BAR_WIDTH = 30;
  private static final int MAX_USERS = 15;

  // A terminal that is paused, or a pipe that is full, must not hold up the engine's clock.
  private final ExecutorService drawExecutor =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(16),
          Thread.ofPlatform().name("proofload-view").daemon().factory(),
          new ThreadPoolExecutor.DiscardOldestPolicy());
  private final Terminal console;
  private final TerminalCapabilities screen;
  private final String title;
  private final Supplier<List<UserStatus>> users;
  private @Nullable PhaseProgress progress;
  private int phases;

  /** The supplied users are listed under the metrics, those with errors first. */
  public LiveView(Terminal console, String title, Supplier<List<UserStatus>> users) {
    this.console = console;
    this.screen = console.errScreen();
    this.title = title;
    this.users = users;
  }

  @Override
  public void accept(HistoryEntry entry) {
    if (entry instanceof PhaseOutline outline) {
      progress = new PhaseProgress(outline);
      String name = ++phases == 1 ? title : "Phase " + phases;
      print(screen.paint(Tone.TOTAL, name) + ": " + Text.plain(outline.describe()));
    } else if (entry instanceof Interval interval && progress != null) {
      progress.add(interval);
      if (interval.seconds() < 1) {
        return;
      }
      long second = progress.seconds();
      if (screen.interactive()) {
        draw(progress);
      } else if (second % (second <= 10 ? 1 : second <= 600 ? 10 : 60) == 0) {
        print(
            String.join(
                "  ", progress.position(), progress.takeRecentMetrics(), progress.errors()));
      }
    }
  }

  @Override
  public void close() {
    drawExecutor.close();
    console.drawLiveLines(List.of());
  }

  private void draw(PhaseProgress progress) {
    int done = (int) (progress.fractionDone() * BAR_WIDTH);
    Tone tone = progress.hasErrors() ? Tone.BAD : Tone.GOOD;
    String bar = screen.paint(tone, "█".repeat(done)) + screen.faint("░".repeat(BAR_WIDTH - done));
    List<String> lines = new ArrayList<>();
    lines.add("  " + bar + " " + progress.position());
    lines.add("  " + progress.takeRecentMetrics());
    lines.add("  " + screen.paint(progress.hasErrors() ? tone : Tone.PLAIN, progress.errors()));
    drawExecutor.execute(
        () -> {
          var shown =
              users.get().stream()
                  .sorted(Comparator.comparing(user -> user.lastError().isEmpty()))
                  .limit(MAX_USERS);
          lines.addAll(TextTable.lines(ResultTables.users(shown), screen));
          console.drawLiveLines(lines);
        });
  }

  public void print(String line) {
    drawExecutor.execute(() -> console.err().println(line));
  }
}
