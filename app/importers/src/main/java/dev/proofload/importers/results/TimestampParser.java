package dev.proofload.importers.results;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's timestamps as microseconds since 1970. One with no zone is taken as UTC. */
final class TimestampParser {
  private static final long DAY = 86_400_000_000L;
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(?:(?<a>\\d{4}|\\d\\d?)(?<mark>[-/.])(?<b>\\d\\d?)\\k<mark>(?<c>\\d{4}|\\d\\d?)[ T_,]+)?"
              + "(?<hour>\\d\\d?):(?<minute>\\d\\d):(?<second>\\d\\d)(?:[.,:](?<part>\\d{1,9}))?"
              + " ?(?<half>[AP]M)? ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern COMPACT =
      Pattern.compile("(20\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d{3})?");
  private static final Pattern SECONDS = Pattern.compile("(\\d{10})(?:[.,](\\d{1,9}))?");

  private final @Nullable DateTimeFormatter format;
  private @Nullable Boolean dayFirst;
  private long latest;

  /** Takes a {@link DateTimeFormatter} pattern, or an empty one to detect the format. */
  TimestampParser(String pattern) {
    try {
      format =
          pattern.isEmpty()
              ? null
              : DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
    } catch (IllegalArgumentException e) {
      throw new BadInput(
          "--time-format: %s. Give a pattern such as 'dd/MM/yyyy HH:mm:ss.SSS'."
              .formatted(Text.plain(String.valueOf(e.getMessage()))),
          e);
    }
  }

  /** Matches text that looks like a date and time, valid or not. */
  static Matcher dateTimeMatcher(String text) {
    return DATE_TIME.matcher(text);
  }

  /** The last one read. */
  long latest() {
    return latest;
  }

  long micros(String value, LogLine place) {
    String text = value.strip();
    try {
      latest =
          format != null
              ? ChronoUnit.MICROS.between(Instant.EPOCH, format.parse(text, Instant::from))
              : detectAndParse(LogLine.withoutPoint(text), place);
      return latest;
    } catch (DateTimeException | ArithmeticException e) {
      throw place.error(
          "'%s' is not a time%s. Fix the row, or give the pattern, as in --time-format 'dd MMM yyyy HH:mm:ss'."
              .formatted(
                  RowAggregator.quote(text, 40), format == null ? "" : " in the given format"));
    }
  }

  private long detectAndParse(String text, LogLine place) {
    if (text.length() == 13 && digits(text)) {
      return Long.parseLong(text) * 1000;
    }
    Matcher parts = DATE_TIME.matcher(text);
    if (parts.matches()) {
      return read(parts, place);
    } else if (parts.usePattern(SECONDS).matches()) {
      return Long.parseLong(parts.group(1)) * 1_000_000 + fraction(parts.group(2));
    } else if (parts.usePattern(COMPACT).matches()) {
      String millis = parts.group(7) == null ? "" : "." + parts.group(7);
      return detectAndParse(parts.replaceFirst("$1-$2-$3 $4:$5:$6") + millis, place);
    } else if (!text.isEmpty() && text.length() <= 15 && digits(text)) {
      return Long.parseLong(text) * 1000;
    }
    throw new DateTimeException("no known form");
  }

  private long read(Matcher parts, LogLine place) {
    int hour = number(parts, "hour");
    if (parts.group("half") != null) {
      hour = hour % 12 + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    String zone = parts.group("zone");
    int offset =
        zone == null || Character.isLetter(zone.charAt(0))
            ? 0
            : ZoneOffset.of(zone).getTotalSeconds();
    LocalTime clock = LocalTime.of(hour, number(parts, "minute"), number(parts, "second"));
    long time = (clock.toSecondOfDay() - offset) * 1_000_000L + fraction(parts.group("part"));
    // A time with no date is on the day that puts it nearest to the one before.
    long day =
        parts.group("a") == null
            ? Math.floorDiv(latest - time + DAY / 2, DAY)
            : date(parts, place).toEpochDay();
    return day * DAY + time;
  }

  private LocalDate date(Matcher parts, LogLine place) {
    int a = number(parts, "a");
    int b = number(parts, "b");
    int c = number(parts, "c");
    if (parts.group("a").length() == 4) {
      return LocalDate.of(a, b, c);
    }
    boolean shortYear = parts.group("c").length() < 4;
    if (dayFirst == null && a != b) {
      if (a > 12 || parts.group("mark").equals(".")) {
        dayFirst = true;
      } else if (b > 12 || (shortYear && parts.group("mark").equals("/"))) {
        dayFirst = false; // MM/dd/yy is one of JMeter's own formats.
      } else {
        throw place.error(
            "in '%s', either number could be the month. Say which, as in --time-format 'dd/MM/yyyy HH:mm:ss'."
                .formatted(parts.group()));
      }
    }
    int year = shortYear ? 2000 + c : c;
    return Boolean.TRUE.equals(dayFirst) ? LocalDate.of(year, b, a) : LocalDate.of(year, a, b);
  }

  private static int number(Matcher parts, String name) {
    return Integer.parseInt(parts.group(name));
  }

  private static long fraction(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong((digits + "00000").substring(0, 6));
  }

  private static boolean digits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
