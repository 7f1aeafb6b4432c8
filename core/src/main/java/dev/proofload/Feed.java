package dev.proofload;

import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;

/** Rows of test data, and the order in which users take them. */
public final class Feed {
  /** Who gets which row. */
  public enum Order {
    /** Each row goes to one iteration. The run ends when none is left. */
    ONCE,
    /** In order, and from the top again. */
    CYCLE,
    RANDOM,
    /** User n has row n in every iteration. */
    PER_USER
  }

  /** One row's values, by column. */
  public record Row(Map<String, String> values) {
    /** A missing column ends the run. */
    public String get(String column) {
      String value = values.get(column);
      if (value == null) {
        throw new BadInput(
            "The feed has no column '%s'. It has: %s."
                .formatted(Text.plain(column), Text.plain(Text.list(values.keySet()))));
      }
      return value;
    }
  }

  private final List<Map<String, String>> rows;
  private final Order order;

  private Feed(List<Map<String, String>> rows, Order order) {
    if (rows.isEmpty()) {
      throw new BadInput("A feed needs at least one row.");
    }
    this.rows = rows;
    this.order = order;
  }

  public static Feed of(List<Map<String, String>> rows, Order order) {
    return new Feed(List.copyOf(rows), order);
  }

  public Order order() {
    return order;
  }

  public long size() {
    return rows.size();
  }

  /** Any thread may ask for any row. */
  public Row row(long index) {
    return new Row(rows.get(Math.toIntExact(index)));
  }
}
