package dev.proofload.plan.json;

import dev.proofload.plan.json.JsonPathQuery.Context;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/** The comparisons and functions of RFC 9535's filters. */
final class JsonPathFilters {
  static final JsonNode NOTHING = MissingNode.getInstance();
  static final Pattern NUMBER =
      Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d{1,9})?");

  /** An escape, a class of characters, or a dot. */
  private static final Pattern PATTERN_TOKEN =
      Pattern.compile("(?s)\\\\.|\\[(?:[^\\]\\\\]++|\\\\.)*+]|\\.");

  /** A part of a filter, whose type decides where it may stand. */
  interface Term {}

  @FunctionalInterface
  interface Operand extends Term {
    JsonNode of(JsonNode current, Context context);
  }

  @FunctionalInterface
  interface Test extends Term {
    boolean holds(JsonNode current, Context context);
  }

  record Literal(JsonNode value) implements Operand {
    @Override
    public JsonNode of(JsonNode current, Context context) {
      return value;
    }
  }

  /**
   * A placeholder, or a string with placeholders between its literals.
   *
   * @param first the index of its first value
   */
  record Bound(List<String> literals, int first, boolean quoted) implements Operand {
    @Override
    public JsonNode of(JsonNode current, Context context) {
      return quoted
          ? StringNode.valueOf(text(context, UnaryOperator.identity()))
          : context.values().get(first);
    }

    String text(Context context, UnaryOperator<String> escape) {
      StringBuilder text = new StringBuilder(literals.getFirst());
      for (int i = 1; i < literals.size(); i++) {
        text.append(escape.apply(JsonPaths.text(context.values().get(first + i - 1))));
        text.append(literals.get(i));
      }
      return text.toString();
    }
  }

  private JsonPathFilters() {}

  static Test comparison(Operand left, String operator, Operand right) {
    BiPredicate<JsonNode, JsonNode> relation =
        switch (operator) {
          case "==" -> JsonPathFilters::equal;
          case "!=" -> (a, b) -> !equal(a, b);
          case "<" -> JsonPathFilters::less;
          case ">" -> (a, b) -> less(b, a);
          case "<=" -> (a, b) -> less(a, b) || equal(a, b);
          default -> (a, b) -> less(b, a) || equal(a, b);
        };
    return (current, context) -> {
      JsonNode a = left.of(current, context);
      JsonNode b = right.of(current, context);
      a = left instanceof Bound ? withTypeOf(b, a) : a;
      return relation.test(a, right instanceof Bound ? withTypeOf(a, b) : b);
    };
  }

  /**
   * Feeds and pages give only text, so a value may be a number or a boolean that is spelled out.
   */
  private static JsonNode withTypeOf(JsonNode other, JsonNode value) {
    if (other.isString() && (value.isNumber() || value.isBoolean())) {
      return StringNode.valueOf(value.asString());
    } else if (other.isBoolean() && value.isString()) {
      return value.stringValue().equals(other.asString()) ? other : value;
    }
    return other.isNumber() ? asNumber(value) : value;
  }

  static JsonNode asNumber(JsonNode value) {
    return value.isString() && NUMBER.matcher(value.stringValue()).matches()
        ? ExactNumbers.of(value.stringValue())
        : value;
  }

  private static boolean equal(JsonNode one, JsonNode other) {
    return one.equals(
        (a, b) ->
            a.isNumber() && b.isNumber()
                ? a.decimalValue().compareTo(b.decimalValue())
                : a.equals(b) ? 0 : 1,
        other);
  }

  private static boolean less(JsonNode a, JsonNode b) {
    if (a.isString() && b.isString()) {
      return Arrays.compare(
              a.stringValue().codePoints().toArray(), b.stringValue().codePoints().toArray())
          < 0;
    }
    return a.isNumber() && b.isNumber() && a.decimalValue().compareTo(b.decimalValue()) < 0;
  }

  static JsonNode length(JsonNode value) {
    if (value.isString()) {
      return IntNode.valueOf(value.stringValue().codePointCount(0, value.stringValue().length()));
    }
    return value.isContainer() ? IntNode.valueOf(value.size()) : NOTHING;
  }

  /** The function {@code value}: a query's only match. */
  static Operand only(JsonPathQuery query) {
    return (current, context) -> {
      List<JsonNode> found = query.select(current, context);
      return found.size() == 1 ? found.getFirst() : NOTHING;
    };
  }

  /** The functions {@code match} and {@code search}. A bound value in a pattern is plain text. */
  static Test matching(Operand subject, Operand regex, boolean whole) {
    Optional<Pattern> fixed =
        regex instanceof Literal literal ? pattern(literal.value()) : Optional.empty();
    return (current, context) -> {
      JsonNode text = subject.of(current, context);
      Optional<Pattern> pattern =
          switch (regex) {
            case Literal literal -> fixed;
            case Bound bound ->
                pattern(StringNode.valueOf(bound.text(context, JsonPathFilters::escaped)));
            default -> pattern(regex.of(current, context));
          };
      return text.isString()
          && pattern
              .map(it -> it.matcher(text.stringValue()))
              .filter(whole ? Matcher::matches : Matcher::find)
              .isPresent();
    };
  }

  private static String escaped(String text) {
    return text.replaceAll("\\p{Punct}", "\\\\$0");
  }

  /** Translates a pattern of RFC 9485. One that is malformed matches nothing. */
  private static Optional<Pattern> pattern(JsonNode regex) {
    if (!regex.isString()) {
      return Optional.empty();
    }
    String java =
        PATTERN_TOKEN
            .matcher(regex.stringValue())
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        token.group().equals(".")
                            ? "[^\\n\\r]"
                            : token.group().replace("&&", "&\\&")));
    try {
      return Optional.of(Pattern.compile(java));
    } catch (PatternSyntaxException malformed) {
      return Optional.empty();
    }
  }
}
