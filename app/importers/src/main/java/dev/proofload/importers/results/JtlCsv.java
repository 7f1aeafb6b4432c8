package dev.proofload.importers.results;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.proofload.feed.CsvRecords;
import dev.proofload.importers.results.JtlSamples.Field;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** JMeter's CSV: any of its columns under a header, or its default ones with none. */
final class JtlCsv {
  private static final List<Field> REQUIRED = List.of(Field.START, Field.ELAPSED, Field.SUCCESS);

  private final Map<Field, Integer> columns = new EnumMap<>(Field.class);
  private int width;

  private JtlCsv() {}

  static void read(Path file, JtlSamples samples) {
    JtlCsv layout = new JtlCsv();
    try (CsvRecords records = CsvRecords.ofTable(file)) {
      for (CsvRecord record = records.next(); record != null; record = records.next()) {
        LogLine place = new LogLine(file, record.getStartingLineNumber());
        // Concatenated files have a header each.
        if (layout.isHeader(record)) {
          layout.readHeader(record, place);
          continue;
        } else if (layout.columns.isEmpty()) {
          layout.assumeDefaults(record, place);
        }
        layout.check(record, place);
        samples.add(layout.sample(record), true, place);
      }
    }
  }

  private boolean isHeader(CsvRecord record) {
    Integer known = columns.get(Field.START);
    if (known != null && known < record.getFieldCount()) {
      return names(record.getField(known), Field.START);
    }
    return record.getFields().stream()
        .anyMatch(name -> names(name, Field.START) || names(name, Field.ELAPSED));
  }

  private static boolean names(String name, Field field) {
    return name.strip().equalsIgnoreCase(field.column);
  }

  private void readHeader(CsvRecord header, LogLine place) {
    columns.clear();
    width = CsvRecords.width(header);
    for (int i = 0; i < width; i++) {
      for (Field field : Field.values()) {
        if (names(header.getField(i), field)) {
          columns.putIfAbsent(field, i);
        }
      }
    }
    for (Field field : REQUIRED) {
      if (!columns.containsKey(field)) {
        throw place.error(
            "there is no column '%s'. JMeter must save timeStamp, elapsed and success."
                .formatted(field.column));
      }
    }
  }

  /**
   * JMeter's columns are always in the same order, so the position of the first true or false
   * identifies the others.
   */
  private void assumeDefaults(CsvRecord first, LogLine place) {
    List<String> values = first.getFields();
    int success =
        Stream.of(7, 6)
            .filter(at -> at < values.size() && values.get(at).strip().matches("(?i)true|false"))
            .findFirst()
            .orElseThrow(
                () ->
                    place.error(
                        "this is neither JMeter's header nor a row of its default columns. Give its results, or add a header such as timeStamp,elapsed,label,success."));
    width = values.size();
    Stream.of(Field.START, Field.ELAPSED, Field.LABEL, Field.CODE, Field.MESSAGE, Field.THREAD)
        .forEach(field -> columns.put(field, columns.size()));
    columns.put(Field.SUCCESS, success);
    if (success == 7) {
      columns.put(Field.TYPE, 6);
    }
    if (success + 1 < width && !values.get(success + 1).strip().matches("\\d+")) {
      columns.put(Field.FAILURE, success + 1);
    }
  }

  private void check(CsvRecord record, LogLine place) {
    if (record.getFieldCount() < width) {
      throw place.error(
          "the row has %s of its %s values. If the file was cut short, remove this row."
              .formatted(record.getFieldCount(), width));
    } else if (CsvRecords.width(record) > width) {
      throw place.error(
          "the row has %s values in %s columns. Put quotes around a value that holds the separator."
              .formatted(CsvRecords.width(record), width));
    }
  }

  private JtlSamples.Sample sample(CsvRecord record) {
    return field -> {
      Integer column = columns.get(field);
      return column == null ? null : record.getField(column);
    };
  }
}
