package dev.proofload.text;

import dev.proofload.BadInput;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The limit and the errors that regular expressions, JSONPaths and CSS selectors share. */
public final class Expressions {
  private static final int MAX_LENGTH = 2000;

  private Expressions() {}

  /** Compiles a user's regular expression, or throws {@link BadInput}. */
  public static Pattern regex(String text) {
    checkLength(text);
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw malformed(text, "a regular expression", e.getDescription() + ".");
    }
  }

  /** The first group of each match, or the whole match if the pattern has no group. */
  public static Stream<String> matches(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(Math.min(1, match.groupCount())))
        .filter(group -> group != null);
  }

  public static void checkLength(String text) {
    if (text.length() > MAX_LENGTH) {
      throw malformed(text, "a usable expression", "Keep it to 2,000 characters.");
    }
  }

  public static BadInput malformed(String text, String what, String fix) {
    return new BadInput(
        "'%s' is not %s. %s".formatted(Text.shorten(Text.plain(text), 100), what, fix));
  }
}
