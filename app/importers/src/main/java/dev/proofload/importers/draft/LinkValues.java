package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values that are a path or a URL, such as the one that a form is to return to. */
final class LinkValues {
  private static final Pattern LINK =
      Pattern.compile("(https?://[^/?#@\\s]+|)(/[^?#\\s]*)(?:\\?([^#\\s]*))?(#\\S*)?");
  private static final Pattern NUMBERED = Pattern.compile("(?!v\\d$).*\\d.*");
  private static final int MAX_LENGTH = 2000;

  private LinkValues() {}

  /**
   * Splits a link into segments and parameters, which concatenate to it. Any other value has no
   * parts.
   */
  static List<ValueSlot> parts(String value) {
    Matcher link = LINK.matcher(value);
    List<ValueSlot> parts = new ArrayList<>();
    if (value.length() < MAX_LENGTH && link.matches()) {
      parts.add(ValueSlot.separator(link.group(1)));
      parts.addAll(SlotParser.path(link.group(2)));
      if (link.group(3) != null) {
        parts.add(ValueSlot.separator("?"));
        parts.addAll(SlotParser.pairs(Kind.QUERY, link.group(3)));
      }
      if (link.group(4) != null) {
        parts.add(ValueSlot.separator(link.group(4)));
      }
    }
    return parts;
  }

  /** Whether a value is a link with an id in it, which may differ next time. */
  static boolean hasId(String value) {
    return parts(value).stream().anyMatch(part -> part.kind != Kind.BETWEEN && mayBeId(part.value));
  }

  static boolean mayBeId(String segment) {
    return NUMBERED.matcher(segment).matches() || ValueHeuristics.isRandom(segment);
  }
}
