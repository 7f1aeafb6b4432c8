package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Result.Latency;
import dev.proofload.TableResult;
import dev.proofload.TableResult.Heading;
import dev.proofload.TableResult.Transition;
import dev.proofload.figures.TableFigures;
import dev.proofload.figures.TableFigures.Move;
import dev.proofload.figures.TableFigures.Title;
import dev.proofload.figures.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What state tables need from every interval, warm-up included: names, and entities in flight. */
final class TableTotals {
  private static final int MOST_POINTS = 240;

  private static final class Table {
    final Map<String, Move> legend = new LinkedHashMap<>();
    final long[] peaks = new long[MOST_POINTS];
    @Nullable Title title;
    long inFlight;
  }

  private final Map<String, Table> tables = new LinkedHashMap<>();
  private long intervals;
  private long perPoint = 1;

  void add(Interval interval) {
    if (interval.start() == 0) {
      // A new phase has fresh users.
      tables.values().forEach(table -> table.inFlight = 0);
    }
    interval.windows().values().forEach(window -> window.tables().forEach(this::add));
    if (intervals == MOST_POINTS * perPoint) {
      perPoint *= 2;
      tables.values().forEach(table -> halve(table.peaks));
    }
    int point = (int) (intervals++ / perPoint);
    for (Table table : tables.values()) {
      table.peaks[point] = Math.max(table.peaks[point], table.inFlight);
    }
  }

  List<TableResult> results(Window measured) {
    List<TableResult> results = new ArrayList<>();
    tables.forEach(
        (id, table) -> {
          if (table.title != null) {
            results.add(result(table, table.title, measured.table(id)));
          }
        });
    return List.copyOf(results);
  }

  private void add(String id, TableFigures figures) {
    Table table = tables.computeIfAbsent(id, key -> new Table());
    figures.title().ifPresent(title -> table.title = title);
    table.legend.putAll(figures.legend());
    table.inFlight += figures.unfinished();
  }

  private static void halve(long[] peaks) {
    for (int i = 0; i < peaks.length; i++) {
      peaks[i] = 2 * i < peaks.length ? Math.max(peaks[2 * i], peaks[2 * i + 1]) : 0;
    }
  }

  private TableResult result(Table table, Title title, TableFigures figures) {
    List<Long> counts =
        IntStream.range(0, (int) Math.ceilDiv(intervals, perPoint))
            .mapToObj(point -> table.peaks[point])
            .toList();
    List<Transition> transitions = new ArrayList<>();
    table.legend.forEach(
        (id, move) -> {
          if (figures.moves(id) > 0) {
            transitions.add(new Transition(move.from(), move.row(), move.to(), figures.moves(id)));
          }
        });
    return new TableResult(
        title.name(),
        figures.started(),
        figures.lifetime().count(),
        figures.failed(),
        figures.unfinished(),
        Latency.of(figures.lifetime()),
        new TableResult.InFlight(counts.stream().reduce(0L, Math::max), perPoint, counts),
        IntStream.rangeClosed(1, title.rows().size())
            .mapToObj(number -> row(number, title.rows().get(number - 1), figures.row(number)))
            .toList(),
        List.copyOf(transitions));
  }

  private static TableResult.Row row(int number, Heading heading, TableFigures.Row row) {
    return new TableResult.Row(
        number,
        heading.name(),
        heading.when(),
        heading.ends(),
        heading.chance(),
        row.matched() == 0 ? null : (double) row.taken() / row.matched(),
        row.matched(),
        row.taken(),
        row.failed(),
        Latency.of(row.latency()));
  }
}
