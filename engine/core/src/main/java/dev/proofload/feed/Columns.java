package dev.proofload.feed;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.util.Collection;
import java.util.Optional;

/** Finds a column by a name that may be spelt in another case, or with other spacing. */
public final class Columns {
  static final int MAX_COLUMNS = 10_000;

  private Columns() {}

  /** The column with exactly this name, or else the only one that is spelt like it. */
  public static Optional<String> find(String name, Collection<String> columns) {
    if (columns.contains(name)) {
      return Optional.of(name);
    }
    String sought = normalize(name);
    String found = null;
    for (String column : columns) {
      if (normalize(column).equals(sought)) {
        if (found != null) {
          return Optional.empty();
        }
        found = column;
      }
    }
    return Optional.ofNullable(found);
  }

  /** As {@link #find}, refusing a name that {@code source} does not have. */
  public static String require(String source, String name, Collection<String> columns) {
    return find(name, columns)
        .orElseThrow(
            () ->
                new BadInput(
                    Text.plain(
                        "%s has no column '%s'. It has: %s.%s"
                            .formatted(
                                source,
                                name,
                                Text.shorten(Text.list(columns), 500),
                                Text.suggestion(name, columns)))));
  }

  private static String normalize(String name) {
    StringBuilder letters = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c != '_' && c != '-' && !Character.isSpaceChar(c) && !Character.isWhitespace(c)) {
        letters.append(Character.toLowerCase(c));
      }
    }
    return letters.toString();
  }
}
