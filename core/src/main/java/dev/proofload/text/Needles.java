package dev.proofload.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds which of many texts another holds, in a time that does not grow with their number. */
public final class Needles {
  private static final int HEAD = 3;

  private final Set<String> all;
  private final Map<String, Set<Integer>> lengthsByHead = new HashMap<>();

  /** Texts of under three characters are never found. */
  public Needles(Collection<String> texts) {
    all = new HashSet<>(texts);
    for (String text : all) {
      if (text.length() >= HEAD) {
        lengthsByHead
            .computeIfAbsent(
                text.substring(0, HEAD), head -> new TreeSet<>(Comparator.reverseOrder()))
            .add(text.length());
      }
    }
  }

  /** In the order of their first places, and at one place the longest first. */
  public Set<String> in(String text) {
    Set<String> found = new LinkedHashSet<>();
    for (int at = 0; at + HEAD <= text.length() && !all.isEmpty(); at++) {
      for (int length : lengthsByHead.getOrDefault(text.substring(at, at + HEAD), Set.of())) {
        String piece = at + length <= text.length() ? text.substring(at, at + length) : "";
        if (!piece.isEmpty() && all.contains(piece)) {
          found.add(piece);
        }
      }
    }
    return found;
  }
}
