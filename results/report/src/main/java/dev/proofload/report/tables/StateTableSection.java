package dev.proofload.report.tables;

import static dev.proofload.text.Numbers.count;
import static dev.proofload.text.Numbers.millis;
import static dev.proofload.text.Numbers.percent;

import dev.proofload.Result.Latency;
import dev.proofload.TableResult;
import dev.proofload.report.Chart;
import dev.proofload.report.Diagram;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Block;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state table's metrics, shared by the page and the terminal. */
public final class StateTableSection {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final int MAX_BARS = 40;
  private static final int MAX_UNSORTED_ROWS = 40;

  private StateTableSection() {}

  public static String title(TableResult table) {
    return "State table: " + Text.plain(table.name());
  }

  /** How many entities started, ended and failed, and which rows were never used. */
  public static List<String> sentences(TableResult table) {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "%s started: %s ended".formatted(count(table.started()), count(table.ended()))
            + (table.failed() > 0 ? ", " + count(table.failed()) + " failed" : "")
            + (table.unfinished() > 0 ? ", " + count(table.unfinished()) + " unfinished" : "")
            + ".");
    if (table.ended() > 0) {
      Latency life = table.lifetimeMs();
      sentences.add(
          "From creation to end, with think time: p50 %s, p95 %s, max %s."
              .formatted(millis(life.p50()), millis(life.p95()), millis(life.max())));
    }
    if (!table.unused().isEmpty()) {
      List<String> names = table.unused().stream().map(r -> r.row() + " " + r.name()).toList();
      sentences.add(Text.plain("Rows never used: " + Text.list(names) + "."));
    }
    return sentences;
  }

  /** In a long table, the rows that failed or have a chance come first. */
  public static Table rows(TableResult table) {
    boolean many = table.rows().size() > MAX_UNSORTED_ROWS;
    return Table.of(
        "Row|>Count|>Failed|>Asked, seen|" + ResultTables.TIME_HEADINGS,
        table.rows().stream()
            .sorted(Comparator.comparing(row -> many && row.failed() == 0 && row.chance() == 1))
            .map(StateTableSection::row));
  }

  /** Entities in flight as a sparkline; empty if no entity lived past the end of a second. */
  public static List<String> inFlight(TableResult table) {
    List<Long> counts = table.inFlight().counts();
    long peak = table.inFlight().peak();
    if (peak == 0) {
      return List.of();
    }
    int step = Math.ceilDiv(counts.size(), MAX_BARS);
    StringBuilder bars = new StringBuilder();
    for (int i = 0; i < counts.size(); i += step) {
      long most = counts.stream().skip(i).limit(step).reduce(0L, Math::max);
      bars.append(BARS.charAt((int) Math.ceilDiv(most * (BARS.length() - 1), peak)));
    }
    return List.of("In flight: " + bars + " up to " + count(peak) + ".");
  }

  public static Section section(TableResult table) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Section.Paragraphs(sentences(table)));
    blocks.add(new Section.Charts(table.inFlight().peak() == 0 ? List.of() : chart(table), ""));
    StateGraphs.of(table).forEach(graph -> blocks.add(new Section.DiagramBlock(Diagram.of(graph))));
    blocks.add(new Section.TableBlock(rows(table)));
    return new Section(title(table), blocks);
  }

  private static List<Chart> chart(TableResult table) {
    List<@Nullable Double> x = new ArrayList<>();
    List<@Nullable Double> y = new ArrayList<>();
    for (long inFlight : table.inFlight().counts()) {
      x.add((x.size() + 1.0) * table.inFlight().everySeconds());
      y.add((double) inFlight);
    }
    Chart.Line line = new Chart.Line("in flight", "teal", false, y);
    return List.of(new Chart("Entities in flight", "", x, List.of(line), List.of()));
  }

  private static Table.Row row(TableResult.Row row) {
    Double seen = row.observedChance();
    return ResultTables.latencyRow(
        row.failed() > 0 || row.count() == 0 ? Tone.DOUBTFUL : Tone.PLAIN,
        row.latencyMs(),
        "%d %s (%s)".formatted(row.row(), row.name(), String.join(", ", row.when())),
        count(row.count()),
        count(row.failed()),
        row.chance() == 1
            ? ""
            : percent(row.chance()) + ", " + (seen == null ? ResultTables.NONE : percent(seen)));
  }
}
