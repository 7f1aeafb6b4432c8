package dev.proofload.text;

import dev.proofload.BadInput;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people write them: {@code 250ms}, {@code 1.5s}, {@code 1h30m}. */
public final class Durations {
  /** The longest time that is accepted: ten years, so that sums of nanoseconds fit in a long. */
  public static final Duration MAX = Duration.ofDays(3650);

  private static final Pattern PART =
      Pattern.compile("\\G\\s*(\\d{1,18}(?:\\.\\d{1,18})?|\\.\\d{1,18})\\s*([a-zµμ]+)");
  private static final Map<String, Long> UNITS = new LinkedHashMap<>();

  static {
    UNITS.put("d", 86_400_000_000_000L);
    UNITS.put("h", 3_600_000_000_000L);
    UNITS.put("m", 60_000_000_000L);
    UNITS.put("s", 1_000_000_000L);
    UNITS.put("ms", 1_000_000L);
    UNITS.put("us", 1_000L);
    UNITS.put("ns", 1L);
  }

  private Durations() {}

  public static Duration parse(String text) {
    String time = text.strip().toLowerCase(Locale.ROOT);
    if (time.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = BigDecimal.ZERO;
    int read = 0;
    for (Matcher part = PART.matcher(time); part.find(); read = part.end()) {
      Long unit = UNITS.get(usualSpelling(part.group(2)));
      if (unit == null) {
        break;
      }
      nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
    }
    if (read == 0 || read < time.length()) {
      throw new BadInput(
          "'%s' is not a time. Write a number and a unit (us, ms, s, m, h or d), as in 30s or 1h30m."
              .formatted(Text.plain(text)));
    }
    return check(
        "time", Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue()));
  }

  private static String usualSpelling(String unit) {
    return switch (unit) {
      case "µs", "μs" -> "us";
      case "sec", "secs", "second", "seconds" -> "s";
      case "min", "mins", "minute", "minutes" -> "m";
      case "hour", "hours" -> "h";
      case "day", "days" -> "d";
      default -> unit;
    };
  }

  /** The exact time, as {@link #parse} reads it. */
  public static String format(Duration time) {
    StringBuilder text = new StringBuilder();
    long left = time.toNanos();
    for (var unit : UNITS.entrySet()) {
      if (left >= unit.getValue()) {
        text.append(left / unit.getValue()).append(unit.getKey());
        left %= unit.getValue();
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  /** Refuses a time that is negative or too long for the engine's arithmetic. */
  public static Duration check(String what, Duration time) {
    if (time.isNegative() || time.compareTo(MAX) > 0) {
      throw new BadInput(
          "A %s of %s s cannot be used. Give a time from 0 to 10 years."
              .formatted(what, time.toSeconds()));
    }
    return time;
  }
}
