package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.PercentEncoding;
import dev.proofload.importers.draft.ValueSlot.Kind;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits text into values and the separators between them. The pieces always concatenate to the
 * original text.
 */
final class SlotParser {
  private static final int MAX_DEPTH = 3;
  private static final int MIN_COMPOUND_LENGTH = 8;

  /** The groups of {@link #VALUES} for an element's text, and for the password in a URL. */
  private static final int IN_ELEMENT = 2;

  private static final int IN_LOGIN = 10;

  /** Each alternative has two groups: a name, which may be empty, and its value. */
  private static final Pattern VALUES =
      Pattern.compile(
          String.join(
              "|",
              "<([\\w:.-]++)(?:\\s[^<>]{0,500}+)?>(?:<!\\[CDATA\\[)?+([^<]+?)(?=</|]]>)",
              "(?<![\\w.-])([\\w.-]++)[\"']?\\s{0,9}+[:=]\\s{0,9}+\"((?:[^\"\\\\]++|\\\\.)*+)(?=\")",
              "(?<![\\w.-])([\\w.-]++)[\"']?\\s{0,9}+[:=]\\s{0,9}+'([^']*+)(?=')",
              "(?<![\\w.-])([\\w.-]++)=([^&\\s;,\"'<>=][^&\\s;,\"'<>]*+)",
              "(?<=://)[^/?#\\s:@]{0,100}+:()([^/?#\\s@]++)(?=@)",
              "(?m:^)[  \\t]{0,40}+([\\w.-]++): ([^\\s\"'{\\[]++)(?m:$)",
              "(?<![\\w.~+-])()([\\w.~+-]{8,}+={0,2})"));

  private SlotParser() {}

  /** A value, with the values inside it. */
  static ValueSlot value(
      Kind kind, String name, String value, String raw, UnaryOperator<String> encoding) {
    return withInnerSlots(new ValueSlot(kind, name, value, raw, encoding), 1);
  }

  static ValueSlot value(Kind kind, String name, String value) {
    return withInnerSlots(ValueSlot.of(kind, name, value), 1);
  }

  /** Text of any format: XML, GraphQL, a script. */
  static List<ValueSlot> text(String text) {
    return text(text, 1);
  }

  static List<ValueSlot> path(String path) {
    List<ValueSlot> slots = new ArrayList<>();
    String before = "";
    for (String segment : path.substring(1).split("/", -1)) {
      slots.add(ValueSlot.separator("/"));
      slots.add(
          value(Kind.PATH, before, decodeSegment(segment), segment, PercentEncoding::encodeUrl));
      before = segment;
    }
    return slots;
  }

  /** A query, or a URL-encoded form. */
  static List<ValueSlot> pairs(Kind kind, String text) {
    List<ValueSlot> slots = new ArrayList<>();
    String separator = "";
    for (String pair : text.split("&", -1)) {
      int start = pair.indexOf('=') + 1;
      String name = decode(pair.substring(0, Math.max(0, start - 1)));
      slots.add(ValueSlot.separator(separator + pair.substring(0, start)));
      slots.add(
          value(
              kind,
              name,
              decode(pair.substring(start)),
              pair.substring(start),
              PercentEncoding::encodeValue));
      separator = "&";
    }
    return slots;
  }

  /** Decodes a path segment or a cookie, in which a plus does not mean a space. */
  static String decodeSegment(String encoded) {
    return decode(encoded.replace("+", "%2B"));
  }

  static String decode(String encoded) {
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException strayPercent) {
      return encoded;
    }
  }

  private static ValueSlot withInnerSlots(ValueSlot slot, int depth) {
    if (slot.value.length() >= MIN_COMPOUND_LENGTH && depth <= MAX_DEPTH) {
      List<ValueSlot> inner = text(slot.value, depth + 1);
      boolean smaller =
          inner.stream()
              .anyMatch(
                  one -> one.kind != Kind.BETWEEN && one.value.length() < slot.value.length());
      slot.inner = smaller ? inner : List.of();
    }
    return slot;
  }

  private static List<ValueSlot> text(String text, int depth) {
    List<ValueSlot> slots = new ArrayList<>();
    int done = 0;
    for (Matcher match = VALUES.matcher(text); match.find(); ) {
      int group = 2;
      while (match.start(group) < 0) {
        group += 2;
      }
      String before = text.substring(done, match.start(group));
      // An element's attributes are values too.
      slots.addAll(
          group == IN_ELEMENT && before.contains("=")
              ? text(before, depth)
              : List.of(ValueSlot.separator(before)));
      ValueSlot slot =
          ValueSlot.of(
              Kind.FIELD,
              group == IN_LOGIN ? "password" : match.group(group - 1),
              match.group(group));
      slots.add(slot.name.isEmpty() ? slot : withInnerSlots(slot, depth));
      done = match.end(group);
    }
    slots.add(ValueSlot.separator(text.substring(done)));
    return slots;
  }
}
