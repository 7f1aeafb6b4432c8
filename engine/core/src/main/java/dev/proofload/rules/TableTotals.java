package dev.proofload.rules;

import dev.proofload.TableResult;
import dev.proofload.TableResult.Heading;
import dev.proofload.TableResult.Transition;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Summaries;
import dev.proofload.metrics.TableMetrics;
import dev.proofload.metrics.TableMetrics.Move;
import dev.proofload.metrics.TableMetrics.Title;
import dev.proofload.metrics.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What state tables need from every interval, warm-up included: names, and entities in flight. */
final class TableTotals {
  private static final int MAX_POINTS = 240;

  private static final class Table {
    final Map<String, Move> legend = new LinkedHashMap<>();
    final long[] peaks = new long[MAX_POINTS];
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
    if (intervals == MAX_POINTS * perPoint) {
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

  private void add(String id, TableMetrics metrics) {
    Table table = tables.computeIfAbsent(id, key -> new Table());
    metrics.title().ifPresent(title -> table.title = title);
    table.legend.putAll(metrics.legend());
    table.inFlight += metrics.unfinished();
  }

  private static void halve(long[] peaks) {
    for (int i = 0; i < peaks.length; i++) {
      peaks[i] = 2 * i < peaks.length ? Math.max(peaks[2 * i], peaks[2 * i + 1]) : 0;
    }
  }

  private TableResult result(Table table, Title title, TableMetrics metrics) {
    List<Long> counts =
        IntStream.range(0, (int) Math.ceilDiv(intervals, perPoint))
            .mapToObj(point -> table.peaks[point])
            .toList();
    List<Transition> transitions = new ArrayList<>();
    table.legend.forEach(
        (id, move) -> {
          if (metrics.moves(id) > 0) {
            transitions.add(new Transition(move.from(), move.row(), move.to(), metrics.moves(id)));
          }
        });
    return new TableResult(
        title.name(),
        metrics.started(),
        metrics.lifetime().count(),
        metrics.failed(),
        metrics.unfinished(),
        Summaries.latency(metrics.lifetime()),
        new TableResult.InFlight(counts.stream().reduce(0L, Math::max), perPoint, counts),
        IntStream.rangeClosed(1, title.rows().size())
            .mapToObj(number -> row(number, title.rows().get(number - 1), metrics.row(number)))
            .toList(),
        List.copyOf(transitions));
  }

  private static TableResult.Row row(int number, Heading heading, TableMetrics.Row row) {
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
        Summaries.latency(row.latency()));
  }
}
