package dev.proofload.cli.terminal;

import dev.proofload.Interval;
import dev.proofload.engine.UserStatus;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outline;
import dev.proofload.report.Progress;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.Tables;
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

/** Shows a run as it goes: redrawn in place on a terminal, and as ever rarer lines in a log. */
public final class LiveView implements Consumer<Entry>, AutoCloseable {
  private static final int BAR = 30;
  private static final int MOST_USERS = 15;

  // A terminal that is paused, or a pipe that is full, must not hold up the engine's clock.
  private final ExecutorService painter =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(16),
          Thread.ofPlatform().name("proofload-view").daemon().factory(),
          new ThreadPoolExecutor.DiscardOldestPolicy());
  private final Console console;
  private final Screen screen;
  private final String title;
  private final Supplier<List<UserStatus>> users;
  private @Nullable Progress progress;
  private int phases;

  /** The users that are supplied are listed under the figures, those with errors first. */
  public LiveView(Console console, String title, Supplier<List<UserStatus>> users) {
    this.console = console;
    this.screen = console.errScreen();
    this.title = title;
    this.users = users;
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Outline outline) {
      progress = new Progress(outline);
      String name = ++phases == 1 ? title : "Phase " + phases;
      print(screen.paint(Tone.TOTAL, name) + ": " + Text.plain(outline.describe()));
    } else if (entry instanceof Interval interval && progress != null) {
      progress.add(interval);
      if (interval.seconds() < 1) {
        return;
      }
      long second = progress.seconds();
      if (screen.live()) {
        draw(progress);
      } else if (second % (second <= 10 ? 1 : second <= 600 ? 10 : 60) == 0) {
        print(String.join("  ", progress.position(), progress.takeFigures(), progress.errors()));
      }
    }
  }

  @Override
  public void close() {
    painter.close();
    console.pin(List.of());
  }

  private void draw(Progress progress) {
    int done = (int) (progress.done() * BAR);
    Tone tone = progress.hasErrors() ? Tone.BAD : Tone.GOOD;
    String bar = screen.paint(tone, "█".repeat(done)) + screen.faint("░".repeat(BAR - done));
    List<String> lines = new ArrayList<>();
    lines.add("  " + bar + " " + progress.position());
    lines.add("  " + progress.takeFigures());
    lines.add("  " + screen.paint(progress.hasErrors() ? tone : Tone.PLAIN, progress.errors()));
    painter.execute(
        () -> {
          var shown =
              users.get().stream()
                  .sorted(Comparator.comparing(user -> user.lastError().isEmpty()))
                  .limit(MOST_USERS);
          lines.addAll(TextTable.lines(Tables.users(shown), screen));
          console.pin(lines);
        });
  }

  public void print(String line) {
    painter.execute(() -> console.err().println(line));
  }
}
