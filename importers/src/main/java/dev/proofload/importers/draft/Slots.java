package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.Percent;
import dev.proofload.importers.draft.Slot.Kind;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into its values and what lies between them. The pieces always add up to the text. */
final class Slots {
  private static final int DEEPEST = 3;
  private static final int SHORTEST_COMPOUND = 8;

  /** The groups of {@link #VALUES} for an element's text, and for the password in a URL. */
  private static final int IN_ELEMENT = 2;

  private static final int IN_LOGIN = 10;

  /** Each choice has two groups: a name, which may be empty, and its value. */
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

  private Slots() {}

  /** A value, with the values inside it. */
  static Slot value(
      Kind kind, String name, String value, String raw, UnaryOperator<String> encoding) {
    return opened(new Slot(kind, name, value, raw, encoding), 1);
  }

  static Slot value(Kind kind, String name, String value) {
    return opened(Slot.of(kind, name, value), 1);
  }

  /** Text of any format: XML, GraphQL, a script. */
  static List<Slot> text(String text) {
    return text(text, 1);
  }

  static List<Slot> path(String path) {
    List<Slot> slots = new ArrayList<>();
    String before = "";
    for (String segment : path.substring(1).split("/", -1)) {
      slots.add(Slot.between("/"));
      slots.add(value(Kind.PATH, before, decodeSegment(segment), segment, Percent::url));
      before = segment;
    }
    return slots;
  }

  /** A query, or a URL-encoded form. */
  static List<Slot> pairs(Kind kind, String text) {
    List<Slot> slots = new ArrayList<>();
    String joint = "";
    for (String pair : text.split("&", -1)) {
      int start = pair.indexOf('=') + 1;
      String name = decode(pair.substring(0, Math.max(0, start - 1)));
      slots.add(Slot.between(joint + pair.substring(0, start)));
      slots.add(
          value(kind, name, decode(pair.substring(start)), pair.substring(start), Percent::value));
      joint = "&";
    }
    return slots;
  }

  /** As in a path or a cookie, where a plus is no space. */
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

  private static Slot opened(Slot slot, int depth) {
    if (slot.value.length() >= SHORTEST_COMPOUND && depth <= DEEPEST) {
      List<Slot> inner = text(slot.value, depth + 1);
      boolean smaller =
          inner.stream()
              .anyMatch(
                  one -> one.kind != Kind.BETWEEN && one.value.length() < slot.value.length());
      slot.inner = smaller ? inner : List.of();
    }
    return slot;
  }

  private static List<Slot> text(String text, int depth) {
    List<Slot> slots = new ArrayList<>();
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
              : List.of(Slot.between(before)));
      Slot slot =
          Slot.of(
              Kind.FIELD,
              group == IN_LOGIN ? "password" : match.group(group - 1),
              match.group(group));
      slots.add(slot.name.isEmpty() ? slot : opened(slot, depth));
      done = match.end(group);
    }
    slots.add(Slot.between(text.substring(done)));
    return slots;
  }
}
