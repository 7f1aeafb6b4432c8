package dev.proofload.report;

import dev.proofload.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** Rows of plain text, which the page and the terminal each lay out in their own way. */
public record Table(List<Column> columns, List<Row> rows) {
  /** A heading, and whether the column holds numbers. */
  public record Column(String heading, boolean figures) {}

  /** How a row stands out. */
  public enum Tone {
    PLAIN,
    TOTAL,
    GOOD,
    BAD,
    DOUBTFUL
  }

  /**
   * One cell for each column.
   *
   * @param detail what the row expands to on an HTML page
   */
  public record Row(Tone tone, List<String> cells, List<Section.Block> detail) {
    public Row {
      cells = cells.stream().map(Text::plain).toList();
    }

    public Row(Tone tone, List<String> cells) {
      this(tone, cells, List.of());
    }

    public static Row of(Tone tone, String... cells) {
      return new Row(tone, List.of(cells));
    }
  }

  /**
   * A table from its headings and rows.
   *
   * @param headings separated by {@code |}; one that starts with {@code >} marks a numeric column
   */
  public static Table of(String headings, Stream<Row> rows) {
    return new Table(
        Stream.of(headings.split("\\|", -1))
            .map(heading -> new Column(heading.replaceFirst("^>", ""), heading.startsWith(">")))
            .toList(),
        rows.toList());
  }
}
