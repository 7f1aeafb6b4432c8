package dev.proofload;

import dev.proofload.feed.Columns;
import dev.proofload.feed.FeedFile;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** Rows of test data, and the order in which users take them. */
public final class Feed {
  /** How rows are assigned to users. */
  public enum Order {
    /** Each row goes to one iteration. The run ends when none is left. */
    ONCE,
    /** In order, starting again after the last row. */
    CYCLE,
    RANDOM,
    /** User n has row n in every iteration. */
    PER_USER
  }

  /** One row's values, by column as the file spells it. */
  public record Row(Map<String, String> values) {
    /** Case, spaces, {@code _} and {@code -} do not matter. A missing column ends the run. */
    public String get(String column) {
      String value = values.get(column);
      return value != null ? value : get(Columns.require("The feed", column, values.keySet()));
    }

    /** Without the values, which may be passwords. */
    @Override
    public String toString() {
      return "Row" + values.keySet();
    }
  }

  private final String source;
  private final List<String> columns;
  private final Map<String, String> missingColumns;
  private final long size;
  private final LongFunction<Map<String, String>> rows;
  private final Order order;

  private Feed(
      String source,
      List<String> columns,
      Map<String, String> missingColumns,
      long size,
      LongFunction<Map<String, String>> rows,
      Order order) {
    if (size == 0) {
      throw new BadInput(source + " has no rows. A feed needs at least one.");
    }
    this.source = source;
    this.columns = columns;
    this.missingColumns = missingColumns;
    this.size = size;
    this.rows = rows;
    this.order = order;
  }

  public static Feed of(List<Map<String, String>> rows, Order order) {
    List<Map<String, String>> copy = List.copyOf(rows);
    List<String> columns = copy.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    return new Feed(
        "The feed", columns, Map.of(), copy.size(), at -> copy.get(Math.toIntExact(at)), order);
  }

  /**
   * Reads and checks a whole file: JSON objects if it is named {@code .jsonl}, {@code .ndjson} or
   * {@code .json}, and otherwise CSV with a header. A large file's rows stay on disk.
   */
  public static Feed of(Path file, Order order) {
    FeedFile read = FeedFile.read(PlanInputs.file(file));
    return new Feed(
        Text.plain(file.toString()),
        read.columns(),
        read.missingColumns(),
        read.size(),
        read::row,
        order);
  }

  public Order order() {
    return order;
  }

  public long size() {
    return size;
  }

  /** The columns as the file spells them. */
  public List<String> columns() {
    return columns;
  }

  /**
   * Finds the column that a name refers to, so that it can be checked before any load.
   *
   * @throws BadInput if there is none, or some of a file's rows lack it
   */
  public String column(String name) {
    String column = Columns.require(source, name, columns);
    String gap = missingColumns.get(column);
    if (gap != null) {
      throw new BadInput(gap);
    }
    return column;
  }

  /** Any thread may ask for any row. */
  public Row row(long index) {
    return new Row(rows.apply(index));
  }
}
