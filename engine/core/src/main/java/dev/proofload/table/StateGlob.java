package dev.proofload.table;

/**
 * A pattern in which {@code *} matches any text and every other character matches itself.
 *
 * <p>The timing module's {@code MethodPattern} has its own copy of this matching. That module runs
 * inside the target, on Java 17 and with no dependencies, so it cannot use this class.
 */
final class StateGlob {
  private final String[] pieces;

  StateGlob(String pattern) {
    pieces = pattern.split("\\*", -1);
  }

  /**
   * Given another pattern as its text, this says whether it matches all that the other does, since
   * only a {@code *} can match the other's {@code *}.
   */
  boolean matches(String text) {
    if (pieces.length == 1) {
      return text.equals(pieces[0]);
    }
    String last = pieces[pieces.length - 1];
    if (!text.endsWith(last) || !text.startsWith(pieces[0])) {
      return false;
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      at = text.indexOf(pieces[i], at);
      if (at < 0) {
        return false;
      }
      at += pieces[i].length();
    }
    return at <= text.length() - last.length();
  }
}
