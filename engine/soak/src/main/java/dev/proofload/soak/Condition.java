package dev.proofload.soak;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A boolean expression of names, with {@code &}, {@code |}, {@code !} and parentheses. It ignores
 * case.
 */
public final class Condition {
  static final Condition ALWAYS = new Condition(List.of());

  private static final Pattern NAME = Pattern.compile("[\\w.-]+");
  private static final Pattern TOKEN = Pattern.compile(NAME + "|&&?|\\|\\|?|\\S");
  private static final int MAX_TOKENS = 1000;

  private final List<String> tokens;

  private Condition(List<String> tokens) {
    this.tokens = tokens;
  }

  static Condition parse(String text) {
    List<String> tokens =
        TOKEN.matcher(text).results().limit(MAX_TOKENS + 1).map(MatchResult::group).toList();
    if (tokens.size() > MAX_TOKENS) {
      throw new BadInput("A condition can have up to " + MAX_TOKENS + " names and signs.");
    }
    Condition condition = new Condition(tokens);
    condition.holdsFor(Set.of());
    return condition;
  }

  /** {@code has} is in lower case. */
  boolean holdsFor(Set<String> has) {
    Deque<String> left = new ArrayDeque<>(tokens);
    boolean holds = tokens.isEmpty() || parseOr(left, has);
    if (!left.isEmpty()) {
      throw syntaxError(left, "& or |");
    }
    return holds;
  }

  String whyNot(Set<String> has) {
    List<String> absent =
        tokens.stream()
            .filter(NAME.asMatchPredicate())
            .filter(t -> !has(has, t))
            .distinct()
            .toList();
    return "its condition does not hold here"
        + (absent.isEmpty() ? "" : " (not declared with --has: " + Text.list(absent) + ")");
  }

  private static boolean parseOr(Deque<String> left, Set<String> has) {
    boolean holds = parseAnd(left, has);
    while (take(left, "|") || take(left, "||")) {
      holds |= parseAnd(left, has);
    }
    return holds;
  }

  private static boolean parseAnd(Deque<String> left, Set<String> has) {
    boolean holds = parseOperand(left, has);
    while (take(left, "&") || take(left, "&&")) {
      holds &= parseOperand(left, has);
    }
    return holds;
  }

  private static boolean parseOperand(Deque<String> left, Set<String> has) {
    if (take(left, "!")) {
      return !parseOperand(left, has);
    } else if (take(left, "(")) {
      boolean holds = parseOr(left, has);
      if (!take(left, ")")) {
        throw syntaxError(left, "a closing bracket");
      }
      return holds;
    } else if (left.isEmpty() || !NAME.matcher(left.element()).matches()) {
      throw syntaxError(left, "a name");
    }
    return has(has, left.remove());
  }

  private static boolean has(Set<String> has, String name) {
    return has.contains(name.toLowerCase(Locale.ROOT));
  }

  private static boolean take(Deque<String> left, String sign) {
    return sign.equals(left.peek()) && left.poll() != null;
  }

  private static BadInput syntaxError(Deque<String> left, String expected) {
    String where =
        left.isEmpty()
            ? "at its end"
            : "before '" + Text.shorten(Text.plain(left.element()), 60) + "'";
    return new BadInput(
        "The condition needs %s %s. Write one as in: linux & (postgres | docker)."
            .formatted(expected, where));
  }
}
