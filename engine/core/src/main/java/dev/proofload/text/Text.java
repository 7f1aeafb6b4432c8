package dev.proofload.text;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes untrusted text safe and short enough for a message. */
public final class Text {
  private static final Pattern BREAKS = Pattern.compile("[\\t\\n\\r\\u2028\\u2029]+");
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\u202a-\\u202e\\u2066-\\u2069\\ufffe\\uffff]");

  private Text() {}

  /** Returns one line without terminal control characters or characters that XML forbids. */
  public static String plain(String text) {
    return CONTROLS.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("\ufffd");
  }

  public static String shorten(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int end = Character.isLowSurrogate(text.charAt(most - 1)) ? most - 2 : most - 1;
    return text.substring(0, end) + "…";
  }

  /** The first twenty names, with a count of the rest. */
  public static String list(Collection<String> names) {
    String shown = names.stream().limit(20).collect(Collectors.joining(", "));
    return names.isEmpty()
        ? "none"
        : names.size() > 20 ? shown + " and " + (names.size() - 20) + " more" : shown;
  }

  /** The name that a misspelt word most likely meant, if one is close. */
  public static Optional<String> nearest(String word, Collection<String> names) {
    String sought = shorten(word, 100).toLowerCase(Locale.ROOT);
    return names.stream()
        .min(Comparator.comparingInt(name -> edits(sought, name)))
        .filter(name -> edits(sought, name) <= Math.max(2, sought.length() / 3));
  }

  /** " Did you mean 'x'?", or nothing when no name is close. */
  public static String suggestion(String word, Collection<String> names) {
    return nearest(word, names).map(name -> " Did you mean '" + plain(name) + "'?").orElse("");
  }

  private static int edits(String word, String name) {
    String other = name.toLowerCase(Locale.ROOT);
    int[] row = new int[other.length() + 1];
    Arrays.setAll(row, column -> column);
    for (int i = 0; i < word.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (word.charAt(i) == other.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
