package dev.proofload.feed;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Spool;
import dev.proofload.text.Text;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of a file that has been read whole: in memory while they are few, else in a spool. */
public final class FeedFile {
  private static final long MAX_BYTES_IN_MEMORY = 16 << 20;

  private final Path file;
  private final long maxBytes;
  private final List<String> columns = new ArrayList<>();
  private final Map<String, String> missingColumns = new HashMap<>();
  private final ArrayList<List<? extends @Nullable String>> held = new ArrayList<>();
  private @Nullable Spool spool;
  private long bytes;
  private long size;
  private long firstLine;

  private FeedFile(Path file, long maxBytes) {
    this.file = file;
    this.maxBytes = maxBytes;
  }

  public static FeedFile read(Path file) {
    return FileErrors.withinHeap(file, () -> read(file, MAX_BYTES_IN_MEMORY));
  }

  static FeedFile read(Path file, long maxBytes) {
    FeedFile feed = new FeedFile(file, maxBytes);
    try {
      if (file.toString().matches("(?is).*\\.(jsonl|ndjson|json)")) {
        JsonRows.read(file, feed::addObject);
      } else {
        feed.readCsv();
      }
      if (feed.spool != null) {
        feed.spool.flush();
      }
      return feed;
    } catch (UncheckedIOException e) {
      throw new BadInput(
          Text.plain(
              "Cannot keep the rows of %s in %s: %s. Make room, or set java.io.tmpdir."
                  .formatted(
                      file,
                      System.getProperty("java.io.tmpdir"),
                      FileErrors.of(Objects.requireNonNull(e.getCause())))),
          e);
    }
  }

  public List<String> columns() {
    return List.copyOf(columns);
  }

  /** For each key that some JSON rows lack, a message about the first of them. */
  public Map<String, String> missingColumns() {
    return Map.copyOf(missingColumns);
  }

  public long size() {
    return size;
  }

  /** Thread-safe. */
  public Map<String, String> row(long index) {
    Objects.checkIndex(index, size);
    List<? extends @Nullable String> values =
        spool == null ? held.get((int) index) : spool.row(index);
    Map<String, String> row = LinkedHashMap.newLinkedHashMap(values.size());
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      if (value != null) {
        row.put(columns.get(i), value);
      }
    }
    return Collections.unmodifiableMap(row);
  }

  private void readCsv() {
    try (CsvTable table = CsvTable.open(file)) {
      columns.addAll(table.columns());
      for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
        add(row.values());
      }
    }
  }

  private void addObject(Map<String, String> object, long line) {
    if (object.isEmpty()) {
      return;
    }
    firstLine = size == 0 ? line : firstLine;
    List<@Nullable String> values = new ArrayList<>(columns.size());
    for (String column : columns) {
      String value = object.remove(column);
      if (value == null) {
        noteMissing(column, line);
      }
      values.add(value);
    }
    object.forEach(
        (column, value) -> {
          columns.add(column);
          values.add(value);
          if (size > 0) {
            noteMissing(column, firstLine);
          }
        });
    if (columns.size() > Columns.MAX_COLUMNS) {
      throw FileErrors.at(
          file, line, "the rows have over 10,000 keys. Give each row the same keys.");
    }
    add(values);
  }

  private void noteMissing(String column, long line) {
    missingColumns.computeIfAbsent(
        column,
        key ->
            String.valueOf(
                FileErrors.at(file, line, "the row has no '%s'. Give every row one.".formatted(key))
                    .getMessage()));
  }

  private void add(List<? extends @Nullable String> values) {
    size++;
    if (spool != null) {
      spool.add(values);
      return;
    }
    held.add(values);
    for (String value : values) {
      bytes += 64 + (value == null ? 0 : value.length());
    }
    if (bytes > maxBytes) {
      spool = new Spool();
      held.forEach(spool::add);
      held.clear();
      held.trimToSize();
    }
  }
}
