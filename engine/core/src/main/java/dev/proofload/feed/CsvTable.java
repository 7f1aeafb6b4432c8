package dev.proofload.feed;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a CSV file with a header, as people and spreadsheets save it: any common separator, a
 * byte-order mark, a title, empty rows and columns. A mistake is a {@link BadInput} that gives the
 * line and does not quote it.
 */
public final class CsvTable implements AutoCloseable {
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d[\\d.,]*");
  private static final Pattern EMAIL = Pattern.compile("[^@\\s]++@[^@\\s.]++\\.\\S+");
  private static final Set<String> TOTAL = Set.of("Total", "TOTAL", "Totals", "Grand Total", "Sum");

  /** The values of one row, in the order of {@link #columns}, and the line on which it starts. */
  public record Row(long line, List<String> values) {}

  private final Path file;
  private final CsvLayout layout;
  private final CsvRecords records;
  private final CsvRecord header;
  private final int[] named;
  private final List<String> columns;
  private boolean first = true;
  private @Nullable CsvRecord unread;

  private CsvTable(Path file, CsvLayout layout, CsvRecords records, boolean numeric) {
    this.file = file;
    this.layout = layout;
    this.records = records;
    CsvRecord top = records.next();
    while (top != null && top.getStartingLineNumber() < layout.line()) {
      top = records.next();
    }
    if (top == null) {
      throw FileErrors.at(
          file, 1, "the file is empty. It needs a line of column names, then rows.");
    }
    records.checkText(top);
    unread = numeric && onlyNumbers(top) ? top : null;
    List<String> fields = top.getFields().stream().map(CsvTable::name).toList();
    List<String> names = unread == null ? fields : numbered(fields);
    header = top;
    named = IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).toArray();
    columns = Arrays.stream(named).mapToObj(names::get).toList();
    checkHeader();
  }

  public static CsvTable open(Path file) {
    return open(file, false);
  }

  /** A table of numbers, which may lack a header. Its columns are then {@code column 1} and on. */
  public static CsvTable openNumeric(Path file) {
    return open(file, true);
  }

  private static CsvTable open(Path file, boolean numeric) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadInput(Text.plain(file + " is a folder or a pipe. Give a plain file."));
    }
    CsvLayout layout = CsvLayout.of(file);
    CsvRecords records = new CsvRecords(file, layout.separator(), layout.padded());
    try {
      return new CsvTable(file, layout, records, numeric);
    } catch (RuntimeException e) {
      records.close();
      throw e;
    }
  }

  /** The header's names. A column without one is left out. */
  public List<String> columns() {
    return columns;
  }

  public char separator() {
    return layout.separator();
  }

  /** Where a column is in each row, found as {@link Columns#require} finds it. */
  public int column(String name) {
    return columns.indexOf(Columns.require(file.toString(), name, columns));
  }

  /** The next row; null at the end. */
  public @Nullable Row next() {
    CsvRecord record = unread == null ? records.next() : unread;
    unread = null;
    // Files joined end to end repeat their header.
    while (record != null && named.length > 1 && repeatsHeader(record)) {
      record = records.next();
    }
    if (record == null) {
      return null;
    }
    records.checkText(record);
    checkWidth(record);
    String[] values = new String[named.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = record.getField(named[i]);
    }
    Row row = new Row(record.getStartingLineNumber(), Arrays.asList(values));
    checkIsData(row);
    return row;
  }

  /** Refuses what spreadsheets put around their data: units below the header, and totals. */
  private void checkIsData(Row row) {
    List<String> values = row.values();
    boolean units = first && isUnits(values);
    first = false;
    if (units) {
      throw rowError(row, "this looks like a row of units, and not data. Remove the line.");
    } else if (TOTAL.contains(values.getFirst())
        && values.contains("")
        && values.stream().skip(1).allMatch(v -> v.isEmpty() || NUMBER.matcher(v).matches())) {
      throw rowError(row, "this looks like a row of totals, and not data. Remove the line.");
    }
  }

  /** A bare unit such as {@code $} or {@code kg} could be data, unless a number stands under it. */
  private boolean isUnits(List<String> values) {
    List<String> cells = values.stream().map(CsvTable::name).toList();
    if (cells.size() > 1 && cells.stream().allMatch(UnitCells::isMarked)) {
      return true;
    } else if (!cells.stream()
        .allMatch(cell -> UnitCells.isMarked(cell) || UnitCells.isBare(cell))) {
      return false;
    }
    CsvRecord below = records.next();
    unread = below;
    return below != null
        && IntStream.range(0, named.length)
            .filter(i -> !cells.get(i).matches("-*") && named[i] < below.getFieldCount())
            .anyMatch(i -> NUMBER.matcher(name(below.getField(named[i]))).matches());
  }

  /** A mistake in a row's values, worded like the table's own. */
  public BadInput rowError(Row row, String causeAndFix) {
    return FileErrors.at(file, row.line(), causeAndFix);
  }

  static boolean onlyNumbers(CsvRecord record) {
    return record.getFields().stream()
        .map(CsvTable::name)
        .allMatch(value -> value.isEmpty() || NUMBER.matcher(value).matches());
  }

  private static List<String> numbered(List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i).isEmpty() ? "" : "column " + (i + 1))
        .toList();
  }

  private static String name(String field) {
    return field.replace('\u00a0', ' ').replace("\ufeff", "").strip();
  }

  private boolean repeatsHeader(CsvRecord record) {
    for (int i = named.length - 1; i >= 0; i--) {
      if (named[i] >= record.getFieldCount()
          || !name(record.getField(named[i])).equals(columns.get(i))) {
        return false;
      }
    }
    return true;
  }

  private void checkHeader() {
    long line = header.getStartingLineNumber();
    if (columns.isEmpty()
        || NUMBER.matcher(columns.getFirst()).matches()
        || columns.stream().anyMatch(name -> EMAIL.matcher(name).matches())) {
      throw FileErrors.at(
          file, line, "this looks like a row. Put a line of column names above it.");
    }
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < named.length; i++) {
      Integer earlier = seen.put(columns.get(i), named[i] + 1);
      if (earlier != null) {
        throw FileErrors.at(
            file,
            line,
            "columns %d and %d have the same name. Rename one.".formatted(earlier, named[i] + 1));
      }
    }
  }

  private void checkWidth(CsvRecord record) {
    int wanted = named[named.length - 1] + 1;
    boolean few = record.getFieldCount() < wanted;
    if (few || CsvRecords.width(record) > wanted) {
      throw FileErrors.at(
          file,
          record.getStartingLineNumber(),
          "the row has %s, but the header on line %d has %d. %s"
              .formatted(
                  Numbers.count(few ? record.getFieldCount() : CsvRecords.width(record), "value"),
                  header.getStartingLineNumber(),
                  wanted,
                  few
                      ? "Add the missing ones, even if empty, or remove the line."
                      : "Put quotes around a value that holds %s, or remove a title above the header."
                          .formatted(layout.name())));
    }
  }

  @Override
  public void close() {
    records.close();
  }
}
