package dev.proofload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text without the escapes of URLs, JSON and pages, of which each server picks its own. */
final class Unescaped {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "%[0-7]\\p{XDigit}|%[c-fC-F]\\p{XDigit}(?:%[89abAB]\\p{XDigit}){1,3}"
              + "|\\\\(?:u\\p{XDigit}{4}|[\"'/\\\\nrt])"
              + "|&(?:amp|lt|gt|quot|apos|#\\d{1,6}|#x\\p{XDigit}{1,5});");

  /** A plus reads as a space, since it may stand for one. */
  final String text;

  private final int[] origins;

  Unescaped(String written) {
    StringBuilder plain = new StringBuilder(written.length());
    origins = new int[written.length() + 1];
    Matcher escape = ESCAPE.matcher(written);
    for (int at = 0; at < written.length(); ) {
      int before = plain.length();
      boolean escaped = escape.region(at, written.length()).lookingAt();
      plain.append(escaped ? meaning(escape.group()) : written.substring(at, at + 1));
      Arrays.fill(origins, before, plain.length(), at);
      at = escaped ? escape.end() : at + 1;
    }
    origins[plain.length()] = written.length();
    text = plain.toString().replace('+', ' ');
  }

  /** Where a place in {@link #text} is in what was written. */
  int origin(int index) {
    return origins[index];
  }

  private static String meaning(String escape) {
    if (escape.startsWith("%")) {
      return URLDecoder.decode(escape, UTF_8);
    } else if (escape.startsWith("\\u") || escape.startsWith("&#")) {
      int radix = escape.startsWith("\\u") || escape.startsWith("&#x") ? 16 : 10;
      return Character.toString(Integer.parseInt(escape.replaceAll("\\P{XDigit}", ""), radix));
    }
    return switch (escape) {
      case "&amp;" -> "&";
      case "&lt;" -> "<";
      case "&gt;" -> ">";
      case "&quot;" -> "\"";
      case "&apos;" -> "'";
      case "\\/" -> "/";
      default -> escape.translateEscapes();
    };
  }
}
