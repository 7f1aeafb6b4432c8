package dev.proofload.secrets;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds which of many strings occur in a text, in a time that does not grow with their number. */
public final class SubstringFinder {
  private static final int PREFIX_LENGTH = 3;

  private final Set<String> all;
  private final Map<String, Set<Integer>> lengthsByPrefix = new HashMap<>();

  /** Texts of under three characters are never found. */
  public SubstringFinder(Collection<String> texts) {
    all = new HashSet<>(texts);
    for (String text : all) {
      if (text.length() >= PREFIX_LENGTH) {
        lengthsByPrefix
            .computeIfAbsent(
                text.substring(0, PREFIX_LENGTH), head -> new TreeSet<>(Comparator.reverseOrder()))
            .add(text.length());
      }
    }
  }

  /** In order of first occurrence, and at the same position the longest first. */
  public Set<String> in(String text) {
    Set<String> found = new LinkedHashSet<>();
    for (int at = 0; at + PREFIX_LENGTH <= text.length() && !all.isEmpty(); at++) {
      for (int length :
          lengthsByPrefix.getOrDefault(text.substring(at, at + PREFIX_LENGTH), Set.of())) {
        String piece = at + length <= text.length() ? text.substring(at, at + length) : "";
        if (!piece.isEmpty() && all.contains(piece)) {
          found.add(piece);
        }
      }
    }
    return found;
  }
}
