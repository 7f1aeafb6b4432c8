package dev.proofload.jdbc;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's {@code money}, which comes as text in the server's locale, such as -$1,234.50. */
final class PgMoney {
  private static final Pattern FLOAT =
      Pattern.compile("(?i)[-+]?(?:[\\d.]++(?:e[-+]?\\d++)?|inf(?:inity)?|nan)");
  private static final Pattern AMOUNT =
      Pattern.compile("\\D*+(?:(?<whole>\\d++)|\\d.*[.,](?<cents>\\d\\d))\\D*+");

  private PgMoney() {}

  /** Whether a column that the driver calls a double holds money. */
  static boolean isMoney(String text) {
    return !FLOAT.matcher(text).matches();
  }

  /** The amount. It stays text if it ends in three digits, which may be thousands or a fraction. */
  static Object read(String text) {
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      return text;
    }
    BigDecimal digits = new BigDecimal(text.replaceAll("\\D", ""));
    BigDecimal size = digits.movePointLeft(amount.group("cents") == null ? 0 : 2);
    return text.contains("-") || text.contains("(") || text.contains("−") ? size.negate() : size;
  }
}
