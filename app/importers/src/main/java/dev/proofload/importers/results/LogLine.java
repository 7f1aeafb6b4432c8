package dev.proofload.importers.results;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A line of a log. It parses values, and reports bad ones with the file and line. */
record LogLine(Path file, long line) {
  static final int MAX_USERS = 1_000_000;
  private static final Duration MAX_DURATION = Duration.ofDays(30);

  BadInput error(String causeAndFix) {
    return FileErrors.at(file, line, causeAndFix);
  }

  BadInput badValue(String field, String value, String expected) {
    return error(
        "%s is '%s', which is not %s. Fix or remove the row."
            .formatted(field, RowAggregator.quote(value, 40), expected));
  }

  long integer(String field, String value) {
    try {
      long number = Long.parseLong(withoutPoint(value.strip()));
      if (number >= 0) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Refused below.
    }
    throw badValue(field, value, "a whole number of 0 or more");
  }

  /** A log that was saved again from a data frame has 120.0 for 120. */
  static String withoutPoint(String number) {
    return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
  }

  int users(String field, String value) {
    long users = integer(field, value);
    if (users > MAX_USERS) {
      throw badValue(field, value, "a number of users up to 1,000,000");
    }
    return (int) users;
  }

  /**
   * Parses whole milliseconds into nanoseconds. A fraction is rejected, since its mark might be a
   * thousands separator.
   */
  long millis(String field, String value) {
    try {
      return bounded(field, value, (double) Long.parseLong(withoutPoint(value.strip())) * 1e6);
    } catch (NumberFormatException e) {
      throw badValue(field, value, "a whole number");
    }
  }

  /** A time with a decimal point or comma, in nanoseconds. */
  long time(String field, String value, TimeUnit unit) {
    try {
      if (value.length() < 100) {
        double amount = new BigDecimal(value.strip().replace(',', '.')).doubleValue();
        return bounded(field, value, amount * (double) unit.toNanos(1));
      }
    } catch (NumberFormatException e) {
      // Refused below.
    }
    throw badValue(field, value, "a number");
  }

  private long bounded(String field, String value, double nanos) {
    if (nanos > (double) MAX_DURATION.toNanos()) {
      throw badValue(field, value, "a time of up to 30 days");
    }
    return Math.round(nanos);
  }
}
