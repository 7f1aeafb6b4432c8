package dev.proofload.timing.recorder;

/**
 * Picks methods by their full name, {@code com.acme.Till.pay}. It names a package, a class or a
 * method, and covers all that lies inside. {@code *} stands for any text.
 */
public record MethodPattern(String text) {
  private static final int MAX_LENGTH = 500;

  public MethodPattern {
    if (text.isEmpty()
        || text.length() > MAX_LENGTH
        || text.endsWith(".")
        || !text.codePoints().allMatch(c -> c == '.' || c == '*' || isNameCharacter(c))) {
      throw new IllegalArgumentException(
          "'%s' is not a pattern. Name a package, class or method, such as com.acme or *.Till.pay."
              .formatted(text.substring(0, Math.min(text.length(), MAX_LENGTH))));
    }
  }

  public boolean matches(String name) {
    return matchesWildcards(text, name)
        || matchesWildcards(text + ".*", name)
        || matchesWildcards(text + "$*", name);
  }

  /** A quick test of whether it may match a method of a class. It can give false positives. */
  public boolean mayMatchClass(String className) {
    int star = text.indexOf('*');
    String head = star < 0 ? text : text.substring(0, star);
    return className.startsWith(head) || head.startsWith(className + ".");
  }

  private static boolean isNameCharacter(int character) {
    return Character.isJavaIdentifierPart(character) && !Character.isISOControl(character);
  }

  /** Avoids regular expressions, whose backtracking can take minutes with a few wildcards. */
  private static boolean matchesWildcards(String pattern, String name) {
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !name.startsWith(pieces[0])) {
      return name.equals(pattern);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      at = name.indexOf(pieces[i], at);
      if (at < 0) {
        return false;
      }
      at += pieces[i].length();
    }
    return name.substring(at).endsWith(pieces[pieces.length - 1]);
  }
}
