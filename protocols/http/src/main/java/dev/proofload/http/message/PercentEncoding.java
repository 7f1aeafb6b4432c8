package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Percent-encoding. */
public final class PercentEncoding {
  private static final HexFormat HEX = HexFormat.of().withUpperCase().withPrefix("%");
  private static final Pattern ORIGIN = Pattern.compile("(?:[a-zA-Z]++:)?//[^/?#]*+");
  private static final Pattern BEYOND_ASCII = Pattern.compile("(?:%[89A-F][0-9A-F])++");

  private PercentEncoding() {}

  /** Encodes a value so that it stays one value in a path, a query or a form. */
  public static String encodeValue(String text) {
    return encode(text, false);
  }

  /** A form whose escapes are of UTF-8, with those of its type's charset in their place. */
  public static String encodeForm(String form, MediaType type) {
    return type.isUtf8()
        ? form
        : BEYOND_ASCII
            .matcher(form)
            .replaceAll(run -> HEX.formatHex(type.encode(decode(run.group()))));
  }

  /** Encodes only what no URL may hold, so that an encoded URL stays as it is. */
  public static String encodeUrl(String text) {
    return encode(text, true);
  }

  /** A link from a header as text. Bytes beyond ASCII after its host keep their values. */
  static String location(String wire) {
    Matcher origin = ORIGIN.matcher(wire);
    int start = origin.lookingAt() ? origin.end() : 0;
    StringBuilder link = new StringBuilder(HeaderFields.decode(wire.substring(0, start)));
    for (int at = start; at < wire.length(); at++) {
      char c = wire.charAt(at);
      if (c < 128) {
        link.append(c);
      } else {
        link.append('%').append(HEX.toHexDigits((byte) c));
      }
    }
    return link.toString();
  }

  /** Decodes the output of {@link #encodeUrl} or {@link #encodeValue}. A plus stays a plus. */
  public static String decode(String encoded) {
    return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
  }

  private static String encode(String text, boolean url) {
    int at = 0;
    while (at < text.length() && isSafe(text, at, url)) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    StringBuilder encoded = new StringBuilder(text.length() + 16).append(text, 0, at);
    for (; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
      if (isSafe(text, at, url)) {
        encoded.append(text.charAt(at));
      } else {
        HEX.formatHex(encoded, Character.toString(text.codePointAt(at)).getBytes(UTF_8));
      }
    }
    return encoded.toString();
  }

  private static boolean isSafe(String text, int at, boolean url) {
    char c = text.charAt(at);
    if ((c < 128 && Character.isLetterOrDigit(c)) || "-._~".indexOf(c) >= 0) {
      return true;
    }
    if (url && c == '%') {
      return at + 2 < text.length()
          && HexFormat.isHexDigit(text.charAt(at + 1))
          && HexFormat.isHexDigit(text.charAt(at + 2));
    }
    return url && "/?:@!$&'()*+,;=[]".indexOf(c) >= 0;
  }
}
