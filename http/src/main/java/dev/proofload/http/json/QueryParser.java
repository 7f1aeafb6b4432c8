package dev.proofload.http.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.json.Filters.Bound;
import dev.proofload.http.json.Filters.Literal;
import dev.proofload.http.json.Filters.Operand;
import dev.proofload.http.json.Filters.Term;
import dev.proofload.http.json.Filters.Test;
import dev.proofload.http.json.Query.Child;
import dev.proofload.http.json.Query.Children;
import dev.proofload.http.json.Query.Segment;
import dev.proofload.http.json.Query.Selector;
import dev.proofload.http.json.Query.Slice;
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
final class QueryParser {
  private static final Pattern BLANK = Pattern.compile("[ \\t\\n\\r]++");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}-]*+");
  private static final Pattern SEGMENT_START = Pattern.compile("[ \\t\\n\\r]*+(?=[.\\[])");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,15}");
  private static final Pattern WORD = Pattern.compile("[a-z]++\\(?");
  private static final Pattern OPERATOR = Pattern.compile("==|!=|<=?|>=?");
  private static final Pattern ESCAPED_UNIT = Pattern.compile("u\\p{XDigit}{4}");
  private static final Selector WILDCARD = new Children((current, context) -> true);
  private static final long LARGEST = (1L << 53) - 1;

  private final String text;
  private final List<Integer> holes;
  private int at;

  private QueryParser(String text, List<Integer> holes) {
    this.text = text;
    this.holes = holes;
  }

  /** Parses a text in which the character at each of some offsets stands for a placeholder. */
  static Query parse(String text, List<Integer> holes) throws ParseException {
    QueryParser parser = new QueryParser(text, holes);
    parser.require(parser.take("$"));
    Query query = parser.query(false);
    parser.require(parser.at == text.length());
    return query;
  }

  private Query query(boolean relative) throws ParseException {
    List<Segment> segments = new ArrayList<>();
    while (!token(SEGMENT_START).isEmpty() || sees(".") || sees("[")) {
      boolean descendant = take("..");
      boolean dotted = descendant ? !sees("[") : take(".");
      segments.add(new Segment(dotted ? List.of(shorthand()) : bracketed(), descendant));
    }
    return new Query(relative, List.copyOf(segments));
  }

  private Selector shorthand() throws ParseException {
    if (holes.contains(at)) {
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
    } else if (sees("'") || sees("\"")) {
      return new Child(string());
    } else if (holes.contains(at)) {
      return new Child(placeholder());
    }
    OptionalLong start = integer();
    if (!next(":")) {
      require(start.isPresent());
      return new Child(new Literal(LongNode.valueOf(start.orElseThrow())));
    }
    OptionalLong end = integer();
    long step = next(":") ? integer().orElse(1) : 1;
    long far = step < 0 ? -LARGEST : LARGEST;
    return new Slice(start.orElse(-far), end.orElse(far), step);
  }

  private OptionalLong integer() throws ParseException {
    token(BLANK);
    String digits = token(INTEGER);
    require(digits.isEmpty() || Math.abs(Long.parseLong(digits)) <= LARGEST);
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
        : Filters.comparison(operand(left), operator, operand(term()));
  }

  private Term term() throws ParseException {
    if (next("@")) {
      return query(true);
    } else if (take("$")) {
      return query(false);
    } else if (sees("'") || sees("\"")) {
      return string();
    } else if (holes.contains(at)) {
      return placeholder();
    }
    String number = token(Filters.NUMBER);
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
        yield (Operand) (current, context) -> Filters.length(value.of(current, context));
      }
      case "count(" -> {
        Query nodes = nodes(term());
        yield (Operand)
            (current, context) -> IntNode.valueOf(nodes.select(current, context).size());
      }
      case "value(" -> Filters.only(nodes(term()));
      case "match(", "search(" -> {
        Operand subject = operand(term());
        require(next(","));
        yield Filters.matching(subject, operand(term()), opening.equals("match("));
      }
      default -> throw new ParseException(text, at - opening.length());
    };
  }

  private Test test(Term term) throws ParseException {
    if (term instanceof Test test) {
      return test;
    }
    Query query = nodes(term);
    return (current, context) -> !query.select(current, context).isEmpty();
  }

  private Operand operand(Term term) throws ParseException {
    if (term instanceof Operand operand) {
      return operand;
    }
    Query query = nodes(term);
    require(query.isSingular());
    return Filters.only(query);
  }

  private Query nodes(Term term) throws ParseException {
    require(term instanceof Query);
    return (Query) term;
  }

  private Operand placeholder() {
    return new Bound(List.of("", ""), holes.indexOf(at++), false);
  }

  private Operand string() throws ParseException {
    String quote = text.substring(at, ++at);
    List<String> literals = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int lastHole = 0;
    while (!take(quote)) {
      if (holes.contains(at)) {
        lastHole = holes.indexOf(at++);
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
        : new Bound(List.copyOf(literals), lastHole - (literals.size() - 2), true);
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

  private boolean sees(String token) {
    return text.startsWith(token, at);
  }

  private boolean take(String token) {
    boolean seen = sees(token);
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
