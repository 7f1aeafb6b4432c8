package dev.proofload.jdbc.probe;

import dev.proofload.text.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes literals and comments out of PostgreSQL's SQL. The server does so only for some statements:
 * it keeps {@code ALTER ROLE … PASSWORD '…'} as it was sent. Where in doubt, more is taken out.
 */
final class SqlSanitizer {
  private static final int MAX_LENGTH = 2_000;
  private static final int MAX_INPUT_LENGTH = 100_000;

  private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
  private static final Pattern TOKEN =
      Pattern.compile(
          ("(?<text>[EeBbXxNn]?'|[Uu]&')|(?<dollar>\\$(?:[L][L\\d]*+)?\\$)|(?<comment>/\\*)"
                  + "|(?<space>--[^\\r\\n]*+|\\s++)|(?<number>\\.?\\d[\\w.]*+(?:(?<=[eE])[-+]\\d++)?)"
                  + "|\"[^\"]*+\"|\\$\\d++|[L][L\\d$]*+|(?s:.)")
              .replace("[L", "[" + LETTER));

  /** A setting's value may be a bare word, or stand in double quotes. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)^((?:ALTER (?:SYSTEM|ROLE|USER|DATABASE)\\b.*?)?\\bSET\\b.*?(?:=|\\bTO\\b)).*");

  private SqlSanitizer() {}

  static String withoutLiterals(String sent) {
    String sql = Text.shorten(sent, MAX_INPUT_LENGTH);
    StringBuilder kept = new StringBuilder();
    Matcher token = TOKEN.matcher(sql);
    for (int at = 0; at < sql.length() && kept.length() <= MAX_LENGTH && token.find(at); ) {
      at = token.end();
      if (token.group("text") != null) {
        at = endOfString(sql, at);
        kept.append('?');
      } else if (token.group("dollar") != null) {
        int close = sql.indexOf(token.group(), at);
        at = close < 0 ? sql.length() : close + token.group().length();
        kept.append('?');
      } else if (token.group("comment") != null || token.group("space") != null) {
        at = token.group("comment") != null ? endOfComment(sql, at) : at;
        kept.append(kept.isEmpty() || kept.charAt(kept.length() - 1) == ' ' ? "" : " ");
      } else {
        kept.append(token.group("number") != null ? "?" : token.group());
      }
    }
    String text = Text.shorten(Text.plain(kept.toString().strip()), MAX_LENGTH);
    return SETTING.matcher(text).replaceFirst("$1 ?");
  }

  private static int endOfString(String sql, int from) {
    int close = sql.indexOf('\'', from);
    while (close >= 0 && sql.startsWith("''", close) && sql.charAt(close - 1) != '\\') {
      close = sql.indexOf('\'', close + 2);
    }
    // Whether a backslash escapes a quote depends on the sender's settings.
    return close < 0 || sql.charAt(close - 1) == '\\' ? sql.length() : close + 1;
  }

  private static int endOfComment(String sql, int from) {
    int at = from;
    for (int depth = 1; depth > 0 && at < sql.length(); ) {
      int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    return at;
  }
}
