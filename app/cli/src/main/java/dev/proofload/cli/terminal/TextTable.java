package dev.proofload.cli.terminal;

import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.AttributedString;

/** Lays a table out in columns. A name that is too wide for its column gets a line of its own. */
public final class TextTable {
  private static final String GAP = "  ";
  private static final int MAX_COLUMN_WIDTH = 48;
  private static final int MIN_COLUMN_WIDTH = 12;

  private TextTable() {}

  /** No lines for a table with no rows. */
  public static List<String> lines(Table table, TerminalCapabilities screen) {
    if (table.rows().isEmpty()) {
      return List.of();
    }
    Row headings = new Row(Tone.PLAIN, table.columns().stream().map(c -> c.heading()).toList());
    int[] widths = headings.cells().stream().mapToInt(TextTable::width).toArray();
    for (Row row : table.rows()) {
      Arrays.setAll(
          widths, i -> Math.clamp(width(row.cells().get(i)), widths[i], MAX_COLUMN_WIDTH));
    }
    if (table.columns().getLast().figures()) {
      int spare = screen.columns().getAsInt() - Arrays.stream(widths).map(w -> w + 2).sum();
      widths[0] = Math.min(widths[0], Math.max(MIN_COLUMN_WIDTH, widths[0] + Math.min(0, spare)));
    }
    List<String> lines = new ArrayList<>();
    layOut(table, headings, widths, screen).forEach(line -> lines.add(screen.faint(line)));
    table.rows().forEach(row -> lines.addAll(layOut(table, row, widths, screen)));
    return lines;
  }

  private static List<String> layOut(
      Table table, Row row, int[] widths, TerminalCapabilities screen) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = row.cells().get(i);
      String shown = i == 0 || row.tone() == Tone.TOTAL ? screen.paint(row.tone(), cell) : cell;
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      if (i == 0 && width(cell) > widths[i]) {
        lines.add(GAP + shown);
        line.append(GAP).repeat(' ', widths[i]);
      } else {
        line.append(GAP)
            .append(table.columns().get(i).figures() ? padding + shown : shown + padding);
      }
    }
    lines.add(line.toString().stripTrailing());
    return lines;
  }

  private static int width(String text) {
    return new AttributedString(text).columnLength();
  }
}
