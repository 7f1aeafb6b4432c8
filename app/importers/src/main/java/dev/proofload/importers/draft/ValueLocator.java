package dev.proofload.importers.draft;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A quick first pass over a page, so that only the text around a wanted value is parsed. */
final class ValueLocator {
  record Range(int start, int end) {}

  private static final int MIN_LENGTH = 6;
  private static final int MARGIN = 80;
  private static final String DELIMITERS = "\"'<>&;,(){}[]";
  private static final String INNER_DELIMITERS = "/=?:";

  private ValueLocator() {}

  /** The ranges of a text that hold a wanted value, in order. */
  static List<Range> of(Set<String> wanted, String text) {
    List<Range> found = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= text.length(); end++) {
      if (end < text.length()
          && text.charAt(end) > ' '
          && DELIMITERS.indexOf(text.charAt(end)) < 0) {
        continue;
      }
      if (end - start >= MIN_LENGTH && holds(wanted, text.substring(start, end))) {
        int from = Math.max(0, start - MARGIN);
        if (!found.isEmpty() && found.getLast().end() >= from) {
          from = found.removeLast().start();
        }
        found.add(new Range(from, Math.min(text.length(), end + 2)));
      }
      start = end + 1;
    }
    return found;
  }

  private static boolean holds(Set<String> wanted, String word) {
    boolean holds = wanted.contains(word) || wanted.contains(word.substring(word.indexOf('=') + 1));
    for (int start = 0, end = 0; !holds && end <= word.length(); end++) {
      if (end == word.length() || INNER_DELIMITERS.indexOf(word.charAt(end)) >= 0) {
        holds = end - start >= MIN_LENGTH && wanted.contains(word.substring(start, end));
        start = end + 1;
      }
    }
    return holds;
  }
}
