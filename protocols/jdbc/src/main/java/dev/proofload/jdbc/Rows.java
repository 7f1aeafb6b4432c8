package dev.proofload.jdbc;

import dev.proofload.Failure;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a statement gave: how many rows, and the first of them. */
public final class Rows {
  private final long count;
  private final Map<String, @Nullable Object> first;

  Rows(long count, Map<String, @Nullable Object> first) {
    this.count = count;
    this.first = first;
  }

  /** The rows that came back or, when the statement returns none, the rows that it changed. */
  public long count() {
    return count;
  }

  /** The first row and the OUT parameters, by name: numbers, booleans, text and nulls. */
  public Map<String, @Nullable Object> first() {
    return Collections.unmodifiableMap(first);
  }

  /** A column of {@link #first}, in any letter case. Fails when there is no such row or column. */
  public @Nullable Object value(String column) {
    if (first.containsKey(column)) {
      return first.get(column);
    }
    for (var entry : first.entrySet()) {
      if (entry.getKey().equalsIgnoreCase(column)) {
        return entry.getValue();
      }
    }
    throw first.isEmpty()
        ? new Failure("no row", "No row came back to read '" + column + "' from.")
        : new Failure(
            "no column",
            "There is no column '%s'. There are: %s.".formatted(column, Text.list(first.keySet())));
  }

  /** As {@link #value}, as text. Fails on NULL. */
  public String text(String column) {
    Object value = value(column);
    if (value == null) {
      throw new Failure("null column", "The column '" + column + "' is NULL.");
    }
    return value instanceof BigDecimal exact ? exact.toPlainString() : value.toString();
  }
}
