package dev.proofload.plan.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.plan.json.JsonPathFilters.Bound;
import dev.proofload.plan.json.JsonPathFilters.Literal;
import dev.proofload.plan.json.JsonPathFilters.Operand;
import dev.proofload.plan.json.JsonPathFilters.Term;
import dev.proofload.plan.json.JsonPathFilters.Test;
import dev.proofload.plan.json.JsonPathQuery.Child;
import dev.proofload.plan.json.JsonPathQuery.Children;
import dev.proofload.plan.json.JsonPathQuery.Segment;
import dev.proofload.plan.json.JsonPathQuery.Selector;
import dev.proofload.plan.json.JsonPathQuery.Slice;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Parses the grammar of RFC 9535, with two additions: placeholders, and hyphens in names. */
final class JsonPathParser {
  private static final Pattern BLANK = Pattern.compile("[ \\t\\n\\r]++");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}-]*+");
  private static final Pattern SEGMENT_START = Pattern.compile("[ \\t\\n\\r]*+(?=[.\\[])");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,15}");
  private static final Pattern WORD = Pattern.compile("[a-z]++\\(?");
  private static final Pattern OPERATOR = Pattern.compile("==|!=|<=?|>=?");
  private static final Pattern ESCAPED_UNIT = Pattern.compile("u\\p{XDigit}{4}");
  private static final Selector WILDCARD = new Children((current, context) -> true);
  private static final long MAX_INTEGER = (1L << 53) - 1;

  private final String text;
  private final List<Integer> placeholderOffsets;
  private int at;

  private JsonPathParser(String text, List<Integer> placeholderOffsets) {
    this.text = text;
    this.placeholderOffsets = placeholderOffsets;
  }

  /** Parses a text in which the character at each of some offsets stands for a placeholder. */
  static JsonPathQuery parse(String text, List<Integer> placeholderOffsets) throws ParseException {
    JsonPathParser parser = new JsonPathParser(text, placeholderOffsets);
    parser.require(parser.take("$"));
    JsonPathQuery query = parser.query(false);
    parser.require(parser.at == text.length());
    return query;
  }

  private JsonPathQuery query(boolean relative) throws ParseException {
    List<Segment> segments = new ArrayList<>();
    while (!token(SEGMENT_START).isEmpty() || lookingAt(".") || lookingAt("[")) {
      boolean descendant = take("..");
      boolean dotted = descendant ? !lookingAt("[") : take(".");
      segments.add(new Segment(dotted ? List.of(shorthand()) : bracketed(), descendant));
    }
    return new JsonPathQuery(relative, List.copyOf(segments));
  }

  private Selector shorthand() throws ParseException {
    if (placeholderOffsets.contains(at)) {
      return new Child(placeholder());
    } else if (take("*")) {
      return WILDCARD;
    }
    String name = token(NAME);
    require(!name.isEmpty());
    return new Child(new Literal(StringNode.valueOf(name)));
  }

  private List<Selector> bracketed() throws ParseException {
    require(take("["));
    List<Selector> selectors = new ArrayList<>();
    do {
      selectors.add(selector());
    } while (next(","));
    require(next("]"));
    return List.copyOf(selectors);
  }

  private Selector selector() throws ParseException {
    if (next("*")) {
      return WILDCARD;
    } else if (take("?")) {
      return new Children(or());
    } else if (lookingAt("'") || lookingAt("\"")) {
      return new Child(string());
    } else if (placeholderOffsets.contains(at)) {
      return new Child(placeholder());
    }
    OptionalLong start = integer();
    if (!next(":")) {
      require(start.isPresent());
      return new Child(new Literal(LongNode.valueOf(start.orElseThrow())));
    }
    OptionalLong end = integer();
    long step = next(":") ? integer().orElse(1) : 1;
    long far = step < 0 ? -MAX_INTEGER : MAX_INTEGER;
    return new Slice(start.orElse(-far), end.orElse(far), step);
  }

  private OptionalLong integer() throws ParseException {
    token(BLANK);
    String digits = token(INTEGER);
    require(digits.isEmpty() || Math.abs(Long.parseLong(digits)) <= MAX_INTEGER);
    return digits.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(digits));
  }

  private Test or() throws ParseException {
    Test left = and();
    if (!next("||")) {
      return left;
    }
    Test right = or();
    return (current, context) -> left.holds(current, context) || right.holds(current, context);
  }

  private Test and() throws ParseException {
    Test left = basic();
    if (!next("&&")) {
      return left;
    }
    Test right = and();
    return (current, context) -> left.holds(current, context) && right.holds(current, context);
  }

  private Test basic() throws ParseException {
    if (next("!")) {
      Test test = next("(") ? closed(or()) : test(term());
      return (current, context) -> !test.holds(current, context);
    } else if (take("(")) {
      return closed(or());
    }
    Term left = term();
    token(BLANK);
    String operator = token(OPERATOR);
    return operator.isEmpty()
        ? test(left)
        : JsonPathFilters.comparison(operand(left), operator, operand(term()));
  }

  private Term term() throws ParseException {
    if (next("@")) {
      return query(true);
    } else if (take("$")) {
      return query(false);
    } else if (lookingAt("'") || lookingAt("\"")) {
      return string();
    } else if (placeholderOffsets.contains(at)) {
      return placeholder();
    }
    String number = token(JsonPathFilters.NUMBER);
    if (!number.isEmpty()) {
      return new Literal(ExactNumbers.of(number));
    }
    String word = token(WORD);
    return switch (word) {
      case "true", "false" -> new Literal(BooleanNode.valueOf(word.equals("true")));
      case "null" -> new Literal(NullNode.getInstance());
      default -> closed(function(word));
    };
  }

  private Term function(String opening) throws ParseException {
    return switch (opening) {
      case "length(" -> {
        Operand value = operand(term());
        yield (Operand) (current, context) -> JsonPathFilters.length(value.of(current, context));
      }
      case "count(" -> {
        JsonPathQuery nodes = nodes(term());
        yield (Operand)
            (current, context) -> IntNode.valueOf(nodes.select(current, context).size());
      }
      case "value(" -> JsonPathFilters.only(nodes(term()));
      case "match(", "search(" -> {
        Operand subject = operand(term());
        require(next(","));
        yield JsonPathFilters.matching(subject, operand(term()), opening.equals("match("));
      }
      default -> throw new ParseException(text, at - opening.length());
    };
  }

  private Test test(Term term) throws ParseException {
    if (term instanceof Test test) {
      return test;
    }
    JsonPathQuery query = nodes(term);
    return (current, context) -> !query.select(current, context).isEmpty();
  }

  private Operand operand(Term term) throws ParseException {
    if (term instanceof Operand operand) {
      return operand;
    }
    JsonPathQuery query = nodes(term);
    require(query.isSingular());
    return JsonPathFilters.only(query);
  }

  private JsonPathQuery nodes(Term term) throws ParseException {
    require(term instanceof JsonPathQuery);
    return (JsonPathQuery) term;
  }

  private Operand placeholder() {
    return new Bound(List.of("", ""), placeholderOffsets.indexOf(at++), false);
  }

  private Operand string() throws ParseException {
    String quote = text.substring(at, ++at);
    List<String> literals = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int lastPlaceholder = 0;
    while (!take(quote)) {
      if (placeholderOffsets.contains(at)) {
        lastPlaceholder = placeholderOffsets.indexOf(at++);
        literals.add(literal.toString());
        literal.setLength(0);
      } else if (take("\\")) {
        literal.append(escape(quote));
      } else {
        require(at < text.length() && text.charAt(at) >= ' ');
        literal.append(text.charAt(at++));
      }
    }
    require(UTF_8.newEncoder().canEncode(literal)); // It has no lone surrogate.
    literals.add(literal.toString());
    return literals.size() == 1
        ? new Literal(StringNode.valueOf(literal.toString()))
        : new Bound(List.copyOf(literals), lastPlaceholder - (literals.size() - 2), true);
  }

  private char escape(String quote) throws ParseException {
    String unit = token(ESCAPED_UNIT);
    if (!unit.isEmpty()) {
      return (char) Integer.parseInt(unit.substring(1), 16);
    }
    int which = at < text.length() ? ("bfnrt/\\" + quote).indexOf(text.charAt(at++)) : -1;
    require(which >= 0);
    return ("\b\f\n\r\t/\\" + quote).charAt(which);
  }

  private <T> T closed(T inside) throws ParseException {
    require(next(")"));
    return inside;
  }

  private boolean lookingAt(String token) {
    return text.startsWith(token, at);
  }

  private boolean take(String token) {
    boolean seen = lookingAt(token);
    at += seen ? token.length() : 0;
    return seen;
  }

  /** Skips blanks, and takes a token if it follows. */
  private boolean next(String token) {
    token(BLANK);
    return take(token);
  }

  /** Takes what a pattern matches here, which may be nothing. */
  private String token(Pattern pattern) {
    Matcher match = pattern.matcher(text).region(at, text.length());
    String found = match.lookingAt() ? match.group() : "";
    at += found.length();
    return found;
  }

  private void require(boolean valid) throws ParseException {
    if (!valid) {
      throw new ParseException(text, at);
    }
  }
}
