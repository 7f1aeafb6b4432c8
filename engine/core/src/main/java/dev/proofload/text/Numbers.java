package dev.proofload.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Formats numbers for people, the same in every locale. Nothing above 0 is ever shown as 0. */
public final class Numbers {
  private Numbers() {}

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** {@code 1 user}, {@code 2 users}. */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Three significant digits, and every digit before the point. */
  public static String format(double value) {
    return Math.abs(value) >= 1000 ? count(Math.round(value)) : digits(value, 3);
  }

  public static String rate(double perSecond) {
    return (perSecond < 0.1 ? digits(perSecond, 2) : format(perSecond)) + "/s";
  }

  public static String percent(double share) {
    // A share just under 100% must not round up to it.
    return (share > 0.999 && share < 1 ? "99.9" : format(share * 100)) + "%";
  }

  /** A time in milliseconds, in the unit that suits it. */
  public static String millis(double millis) {
    if (millis == 0) {
      return "0 ms";
    } else if (millis < 0.9995) {
      return format(millis * 1000) + " µs";
    } else if (millis < 999.5) {
      return format(millis) + " ms";
    } else if (millis < 120_000) {
      return format(millis / 1000) + " s";
    }
    return millis < 7_200_000 ? format(millis / 60_000) + " min" : format(millis / 3.6e6) + " h";
  }

  private static String digits(double value, int digits) {
    return new DecimalFormat("#,##0.###############", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(digits)));
  }
}
