package dev.proofload.feed;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a CSV file is laid out, as its first rows show.
 *
 * @param line the header's line
 * @param padded whether the header has spaces after its separators, and so the rows do too
 * @param fitting how many of the first rows have the header's shape
 */
record CsvLayout(char separator, long line, boolean padded, int fitting) {
  private static final int SAMPLE_ROWS = 100;

  /** Stands for the separator of a file with one column. No text holds it. */
  private static final char NONE = '\uffff';

  static CsvLayout of(Path file) {
    List<CsvRecord> first = sample(file, NONE, 1);
    String top = first.isEmpty() ? "" : first.getFirst().getField(0);
    if (top.matches("(?i)sep=[^\"\\r\\n][,;\\t ]*")) {
      List<CsvRecord> rows = sample(file, top.charAt(4), SAMPLE_ROWS);
      return rows.size() < 2
          ? new CsvLayout(NONE, Long.MAX_VALUE, false, 0)
          : withSeparator(top.charAt(4), rows.subList(1, rows.size()));
    }
    List<CsvLayout> layouts =
        Stream.of(',', ';', '\t', '|')
            .map(separator -> withSeparator(separator, sample(file, separator, SAMPLE_ROWS)))
            .filter(layout -> layout.fitting() > 0)
            .sorted(Comparator.comparingInt(CsvLayout::fitting).reversed())
            .toList();
    if (layouts.size() > 1 && layouts.get(0).fitting() == layouts.get(1).fitting()) {
      // In a row such as 1;64,9 the comma is a decimal mark.
      CsvLayout other = layouts.get(1);
      if (sample(file, other.separator(), SAMPLE_ROWS).stream().allMatch(CsvTable::onlyNumbers)) {
        return other;
      }
      throw FileErrors.at(
          file,
          layouts.get(0).line(),
          "both %s and %s could be the separator. Name it in a first line, as in sep=;"
              .formatted(layouts.get(0).name(), layouts.get(1).name()));
    }
    return layouts.isEmpty() ? new CsvLayout(NONE, 1, false, 0) : layouts.getFirst();
  }

  String name() {
    return separator == '\t' ? "a tab" : "'" + separator + "'";
  }

  /** The layout if this is the separator. No row fits when it cannot be. */
  private static CsvLayout withSeparator(char separator, List<CsvRecord> rows) {
    if (rows.isEmpty()) {
      return new CsvLayout(separator, 1, false, 0);
    }
    int titles = titleRows(rows);
    CsvRecord header = rows.get(titles);
    List<CsvRecord> table = rows.subList(titles, rows.size());
    int width = CsvRecords.width(header);
    long fitting =
        table.stream()
            .filter(row -> row.getFieldCount() >= width && CsvRecords.width(row) <= width)
            .count();
    return new CsvLayout(
        separator,
        header.getStartingLineNumber(),
        header.getFields().stream().skip(1).anyMatch(name -> name.startsWith(" ")),
        header.getFieldCount() > 1 ? (int) fitting : 0);
  }

  /**
   * How many rows stand above the header: narrower ones that a blank line sets off, then ones with
   * a single value. A table with one column has none, even if a few values hold a separator.
   */
  private static int titleRows(List<CsvRecord> rows) {
    int titles = 0;
    int widest = 0;
    for (int i = 1; i < Math.min(rows.size() - 1, 20); i++) {
      widest = Math.max(widest, CsvRecords.filledFields(rows.get(i - 1)));
      if (rows.get(i).getStartingLineNumber() > rows.get(i - 1).getStartingLineNumber() + 1
          && CsvRecords.filledFields(rows.get(i)) > widest
          && rows.stream().skip(i).filter(wider(widest)).count() * 2 > rows.size() - i) {
        titles = i;
        break;
      }
    }
    while (titles < rows.size() && CsvRecords.filledFields(rows.get(titles)) == 1) {
      titles++;
    }
    long split = rows.stream().skip(titles).filter(row -> row.getFieldCount() > 1).count();
    return split >= 2 && split * 2 > rows.size() - titles ? titles : 0;
  }

  private static Predicate<CsvRecord> wider(int width) {
    return row -> row.getFieldCount() > width;
  }

  private static List<CsvRecord> sample(Path file, char separator, int most) {
    List<CsvRecord> rows = new ArrayList<>();
    CsvRecords records = new CsvRecords(file, separator, false);
    try (records) {
      long characters = 0;
      CsvRecord row;
      while (rows.size() < most && characters < 1 << 20 && (row = records.next()) != null) {
        rows.add(row);
        characters += row.getFields().stream().mapToInt(String::length).sum();
      }
      return rows;
    } catch (BadInput e) {
      if (records.isMostlyEmpty()) {
        throw e;
      }
      // Either this is the wrong separator, or reading the file will report the error.
      return rows;
    }
  }
}
