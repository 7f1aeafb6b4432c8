package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Offer.Place;
import dev.proofload.importers.draft.Slot.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds values in a reply's links and loose text, where only a regular expression can save them.
 */
final class Patterns {
  private static final Pattern LINK =
      Pattern.compile("(?:\\w+://[^/?#]*)?([^?#]*)(?:\\?([^#]*))?.*", Pattern.DOTALL);
  private static final String IN_A_LINK = "([^/?&#;\"'<>\\s]+)";
  private static final int CONTEXT = 60;

  /** All but the last word and the signs after it, since what is further back may vary too. */
  private static final String BEFORE_THE_LABEL =
      "(?s)^.*?(?=(?<![A-Za-z_-])[A-Za-z_-]++[^\\w]*+$)|^.*";

  private final Offers offers;
  private final Set<String> wanted;
  private final boolean xml;

  Patterns(Offers offers, Set<String> wanted, boolean xml) {
    this.offers = offers;
    this.wanted = wanted;
    this.xml = xml;
  }

  /** The segments and parameters of a link that stands in a text, which may be a header's. */
  void link(String link, String text, String header, boolean alsoShort) {
    link(link, text, header, alsoShort, pattern -> pattern);
  }

  /** The same for a JSON string, which may have escapes, and follow other links of its kind. */
  void jsonLink(String link, String key, String json, boolean alsoShort) {
    String afterKey = key.isEmpty() ? "" : "\"" + quoted(key) + "\"\\s*:\\s*\"[^\"]*?";
    link(
        link,
        json,
        "",
        alsoShort,
        pattern -> afterKey + (json.contains(link) ? pattern : escaped(pattern)));
  }

  /** Lets a pattern match where a slash or an ampersand is written as a JSON escape. */
  private static String escaped(String pattern) {
    return pattern
        .replaceAll("(?<!\\[\\^)/", Matcher.quoteReplacement("\\\\?/"))
        .replace("[?&;]", "(?:[?&]|u0026)")
        .replace("([^", "([^\\\\");
  }

  private void link(
      String link, String text, String header, boolean alsoShort, UnaryOperator<String> placed) {
    Matcher parts = LINK.matcher(link);
    if (!parts.matches()) {
      return;
    }
    String[] segments = parts.group(1).split("/", -1);
    for (int i = 1; i < segments.length; i++) {
      String value = Slots.decodeSegment(segments[i]);
      boolean slug = i == segments.length - 1 && offers.isNewMember(segments[i - 1], segments[i]);
      if (wanted.contains(value)
          && (Words.isRandom(value) || (alsoShort && (slug || Links.mayBeId(value))))) {
        String after =
            i + 1 < segments.length && segments[i + 1].matches("[A-Za-z_-]+")
                ? "/" + segments[i + 1]
                : "";
        String before = (i > 1 ? "/" : "") + quoted(segments[i - 1]) + "/";
        String pattern =
            placed.apply(before + (value.matches("\\d+") ? "(\\d+)" : IN_A_LINK) + after);
        matched(Place.LINK, "id", segments[i - 1], value, segments[i], pattern, text, header);
      }
    }
    for (String pair : parts.group(2) == null ? new String[0] : parts.group(2).split("&", -1)) {
      String[] halves = pair.split("=", 2);
      String value = Slots.decode(halves[halves.length - 1]);
      if (halves.length == 2 && wanted.contains(value) && (alsoShort || Words.isRandom(value))) {
        String pattern = placed.apply("[?&;]" + quoted(halves[0]) + "=([^&#\"'<>\\s]+)");
        matched(
            Place.LINK,
            halves[0],
            Words.noun(parts.group(1)),
            value,
            halves[1],
            pattern,
            text,
            header);
      }
    }
  }

  /** A token anywhere else, such as in a script or in XML, is found by the text before it. */
  void text(String text) {
    if (xml) {
      text(Slots.text(text), text, 0);
      return;
    }
    for (Sightings.Stretch near : Sightings.of(wanted, text)) {
      text(Slots.text(text.substring(near.start(), near.end())), text, near.start());
    }
  }

  private void text(List<Slot> slots, String text, int start) {
    for (Slot slot : slots) {
      int end = start + slot.value.length();
      if (slot.kind != Kind.BETWEEN && wanted.contains(slot.value) && !offers.has(slot.value)) {
        String before =
            text.substring(Math.max(0, start - CONTEXT), start)
                .replaceFirst(BEFORE_THE_LABEL, "")
                .stripLeading();
        String stop =
            end < text.length() && text.charAt(end) > ' ' ? quoted("" + text.charAt(end)) : "\\s";
        boolean likely = Words.isRandom(slot.value) || Words.isSecret(slot.name) || xml;
        if (likely && !slot.value.isBlank() && (before.length() >= 3 || start == 0)) {
          String pattern = (start == 0 ? "^" : quoted(before)) + "([^" + stop + "]+)";
          matched(Place.TEXT, slot.name, offers.noun, slot.value, slot.value, pattern, text, "");
          if (!offers.has(slot.value) && start > 0) { // The label is not the first of its kind.
            String longer =
                text.substring(Math.max(0, start - CONTEXT), start)
                    .replaceFirst("(?s).*(\\d[\\w+/=-]*|[\\r\\n])", "");
            matched(
                Place.TEXT,
                slot.name,
                offers.noun,
                slot.value,
                slot.value,
                quoted(longer) + "([^" + stop + "]+)",
                text,
                "");
          }
        }
      }
      text(slot.inner, text, start);
      start = end;
    }
  }

  /** Offers a value if a pattern's first match is that value, as it is written there. */
  private void matched(
      Place place,
      String name,
      String owner,
      String value,
      String written,
      String pattern,
      String text,
      String header) {
    if (!offers.mayCheck() || Words.isRandom(owner)) {
      return;
    }
    Matcher match = Pattern.compile(pattern).matcher(text);
    if (match.find() && match.group(1).equals(written)) {
      Map<String, Object> source = header.isEmpty() ? Yaml.map() : Yaml.map("header", header);
      source.put("regex", Slot.literal(pattern));
      // The next value may need an escape where this one did not.
      if (place == Place.LINK && !value.matches("[\\w.~-]*")) {
        source.put("decode", true);
      }
      offers.offer(place, name, owner, value, source);
    }
  }

  static String quoted(String text) {
    return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0");
  }
}
