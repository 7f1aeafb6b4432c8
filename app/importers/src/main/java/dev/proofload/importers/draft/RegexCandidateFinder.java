package dev.proofload.importers.draft;

import dev.proofload.importers.draft.CorrelationCandidate.Location;
import dev.proofload.importers.draft.ValueSlot.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds values in a response's links and free text, where only a regular expression can extract
 * them.
 */
final class RegexCandidateFinder {
  private static final Pattern LINK =
      Pattern.compile("(?:\\w+://[^/?#]*)?([^?#]*)(?:\\?([^#]*))?.*", Pattern.DOTALL);
  private static final String IN_A_LINK = "([^/?&#;\"'<>\\s]+)";
  private static final int CONTEXT_CHARS = 60;

  /**
   * Matches everything before the last word and its trailing punctuation. That word is the value's
   * label; earlier text may vary too.
   */
  private static final String BEFORE_THE_LABEL =
      "(?s)^.*?(?=(?<![A-Za-z_-])[A-Za-z_-]++[^\\w]*+$)|^.*";

  private final CandidateFinder finder;
  private final Set<String> wanted;
  private final boolean xml;

  RegexCandidateFinder(CandidateFinder finder, Set<String> wanted, boolean xml) {
    this.finder = finder;
    this.wanted = wanted;
    this.xml = xml;
  }

  /**
   * Looks for values in the segments and parameters of a link in {@code text}, which is a body or a
   * header.
   */
  void link(String link, String text, String header, boolean alsoShort) {
    link(link, text, header, alsoShort, pattern -> pattern);
  }

  /** The same for a JSON string, which may have escapes, and follow other links of its kind. */
  void jsonLink(String link, String key, String json, boolean alsoShort) {
    String afterKey = key.isEmpty() ? "" : "\"" + escapeRegex(key) + "\"\\s*:\\s*\"[^\"]*?";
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
      String value = SlotParser.decodeSegment(segments[i]);
      boolean slug = i == segments.length - 1 && finder.isNewMember(segments[i - 1], segments[i]);
      if (wanted.contains(value)
          && (ValueHeuristics.isRandom(value)
              || (alsoShort && (slug || LinkValues.mayBeId(value))))) {
        String after =
            i + 1 < segments.length && segments[i + 1].matches("[A-Za-z_-]+")
                ? "/" + segments[i + 1]
                : "";
        String before = (i > 1 ? "/" : "") + escapeRegex(segments[i - 1]) + "/";
        String pattern =
            placed.apply(before + (value.matches("\\d+") ? "(\\d+)" : IN_A_LINK) + after);
        addIfFirstMatch(
            Location.LINK, "id", segments[i - 1], value, segments[i], pattern, text, header);
      }
    }
    for (String pair : parts.group(2) == null ? new String[0] : parts.group(2).split("&", -1)) {
      String[] halves = pair.split("=", 2);
      String value = SlotParser.decode(halves[halves.length - 1]);
      if (halves.length == 2
          && wanted.contains(value)
          && (alsoShort || ValueHeuristics.isRandom(value))) {
        String pattern = placed.apply("[?&;]" + escapeRegex(halves[0]) + "=([^&#\"'<>\\s]+)");
        addIfFirstMatch(
            Location.LINK,
            halves[0],
            ValueHeuristics.resourceName(parts.group(1)),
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
      text(SlotParser.text(text), text, 0);
      return;
    }
    for (ValueLocator.Range near : ValueLocator.of(wanted, text)) {
      text(SlotParser.text(text.substring(near.start(), near.end())), text, near.start());
    }
  }

  private void text(List<ValueSlot> slots, String text, int start) {
    for (ValueSlot slot : slots) {
      int end = start + slot.value.length();
      if (slot.kind != Kind.BETWEEN && wanted.contains(slot.value) && !finder.has(slot.value)) {
        String before =
            text.substring(Math.max(0, start - CONTEXT_CHARS), start)
                .replaceFirst(BEFORE_THE_LABEL, "")
                .stripLeading();
        String stop =
            end < text.length() && text.charAt(end) > ' '
                ? escapeRegex("" + text.charAt(end))
                : "\\s";
        boolean likely =
            ValueHeuristics.isRandom(slot.value) || ValueHeuristics.isSecret(slot.name) || xml;
        if (likely && !slot.value.isBlank() && (before.length() >= 3 || start == 0)) {
          String pattern = (start == 0 ? "^" : escapeRegex(before)) + "([^" + stop + "]+)";
          addIfFirstMatch(
              Location.TEXT,
              slot.name,
              finder.resourceName,
              slot.value,
              slot.value,
              pattern,
              text,
              "");
          // The label also occurs earlier, so try a longer context.
          if (!finder.has(slot.value) && start > 0) {
            String longer =
                text.substring(Math.max(0, start - CONTEXT_CHARS), start)
                    .replaceFirst("(?s).*(\\d[\\w+/=-]*|[\\r\\n])", "");
            addIfFirstMatch(
                Location.TEXT,
                slot.name,
                finder.resourceName,
                slot.value,
                slot.value,
                escapeRegex(longer) + "([^" + stop + "]+)",
                text,
                "");
          }
        }
      }
      text(slot.inner, text, start);
      start = end;
    }
  }

  /** Adds a candidate if the pattern's first match is the value, as it is written in the text. */
  private void addIfFirstMatch(
      Location place,
      String name,
      String owner,
      String value,
      String written,
      String pattern,
      String text,
      String header) {
    if (!finder.mayCheck() || ValueHeuristics.isRandom(owner)) {
      return;
    }
    Matcher match = Pattern.compile(pattern).matcher(text);
    if (match.find() && match.group(1).equals(written)) {
      Map<String, Object> source =
          header.isEmpty() ? YamlWriter.map() : YamlWriter.map("header", header);
      source.put("regex", ValueSlot.literal(pattern));
      // The next value may need an escape where this one did not.
      if (place == Location.LINK && !value.matches("[\\w.~-]*")) {
        source.put("decode", true);
      }
      finder.addCandidate(place, name, owner, value, source);
    }
  }

  static String escapeRegex(String text) {
    return text.replaceAll("[\\\\.^$|?*+()\\[\\]{}]", "\\\\$0");
  }
}
