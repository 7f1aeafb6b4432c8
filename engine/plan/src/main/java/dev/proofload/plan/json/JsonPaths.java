package dev.proofload.plan.json;

import dev.proofload.text.Expressions;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;

/** Compiles JSONPaths: those of RFC 9535, and the older ones of Jayway's dialect. */
public final class JsonPaths {
  private static final Pattern PLAIN_PATH =
      Pattern.compile("\\$(?:\\.[A-Za-z_][\\w-]*+|\\[-?\\d{1,9}])*+");
  private static final Pattern SEGMENT = Pattern.compile("[.\\[][\\w-]+");
  private static final Pattern LENGTH = Pattern.compile("(?s)(.*)\\.(?:length|size)\\(\\)");
  private static final Pattern STRING =
      Pattern.compile("(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"");
  private static final Pattern JAYWAY_FILTER = Pattern.compile("\\[\\s*\\?\\s*\\(");

  /** Holds a placeholder's place in the text. The grammar has no use for it. */
  private static final String PLACEHOLDER_MARK = "~";

  /** A compiled path. */
  @FunctionalInterface
  public interface Path {
    /** The matches in a tree, given one value for each placeholder. */
    List<JsonNode> in(JsonNode tree, List<JsonNode> values);
  }

  private JsonPaths() {}

  /** Compiles a path that has a placeholder between each two of its pieces, or throws BadInput. */
  public static Path compile(List<String> pieces) {
    String text = String.join("…", pieces);
    Expressions.checkLength(text);
    List<Integer> placeholderOffsets = new ArrayList<>();
    int at = -1;
    for (String piece : pieces.subList(0, pieces.size() - 1)) {
      at += piece.length() + 1;
      placeholderOffsets.add(at);
    }
    try {
      Path path = compile(String.join(PLACEHOLDER_MARK, pieces), placeholderOffsets);
      return (tree, values) -> tree.isMissingNode() ? List.of() : path.in(tree, values);
    } catch (ParseException e) {
      throw Expressions.malformed(
          text,
          "a JSONPath",
          "It goes wrong at character %s. Write one such as $.items[0].id or $.items[?@.id == 7]."
              .formatted(e.getErrorOffset() + 1));
    }
  }

  /** A string without its quotes, and anything else as JSON. */
  public static String text(JsonNode node) {
    return node.isString() || node.isNumber() ? node.asString() : node.toString();
  }

  private static Path compile(String text, List<Integer> placeholderOffsets) throws ParseException {
    if (PLAIN_PATH.matcher(text).matches()) {
      return walk(text);
    }
    Matcher length = LENGTH.matcher(text);
    if (length.matches()) {
      return length(length.group(1), placeholderOffsets);
    }
    JsonPathQuery query;
    try {
      query = JsonPathParser.parse(text, placeholderOffsets);
    } catch (ParseException e) {
      return compileJayway(text, placeholderOffsets).orElseThrow(() -> e);
    }
    Path standard = (tree, values) -> query.select(tree, new JsonPathQuery.Context(tree, values));
    // In Jayway's dialect [?(…)] also tests an object itself, and '2' equals 2.
    return Optional.of(text)
        .filter(it -> JAYWAY_FILTER.matcher(it).find())
        .flatMap(it -> compileJayway(it, placeholderOffsets))
        .map(jayway -> either(standard, jayway))
        .orElse(standard);
  }

  private static Optional<Path> compileJayway(String text, List<Integer> placeholderOffsets) {
    String bare = withoutStrings(text);
    boolean balanced = bare.replace("[", "").length() == bare.replace("]", "").length();
    return placeholderOffsets.isEmpty() && text.startsWith("$") && balanced
        ? JaywayPaths.compile(text)
        : Optional.empty();
  }

  private static Path either(Path first, Path second) {
    return (tree, values) -> {
      List<JsonNode> found = first.in(tree, values);
      return found.isEmpty() ? second.in(tree, values) : found;
    };
  }

  /** After a filter, how many it matches. After anything else, the length of each match. */
  private static Path length(String text, List<Integer> placeholderOffsets) throws ParseException {
    Path matches = compile(text, placeholderOffsets);
    int filter = finalFilter(text);
    if (filter < 0) {
      return (tree, values) ->
          matches.in(tree, values).stream()
              .map(JsonPathFilters::length)
              .filter(JsonNode::isInt)
              .toList();
    }
    // With nothing to filter there is no count, or an error's reply would pass for "none found".
    Path filtered =
        compile(
            text.substring(0, filter).replaceFirst("\\.*\\s*$", ""),
            placeholderOffsets.stream().filter(offset -> offset < filter).toList());
    return (tree, values) ->
        filtered.in(tree, values).stream().anyMatch(JsonNode::isContainer)
            ? List.of(IntNode.valueOf(matches.in(tree, values).size()))
            : List.of();
  }

  /** The offset of the filter with which a path ends, or -1. */
  private static int finalFilter(String text) {
    String bare = withoutStrings(text);
    int at = bare.length();
    int depth = 0;
    do {
      char c = bare.charAt(--at);
      depth += c == ']' ? 1 : c == '[' ? -1 : 0;
    } while (depth > 0 && at > 0);
    return bare.substring(at).matches("(?s)\\[\\s*\\?.*") ? at : -1;
  }

  private static String withoutStrings(String text) {
    return STRING.matcher(text).replaceAll(string -> "'".repeat(string.group().length()));
  }

  /** Most paths only name one place, and walking there needs no lists. */
  private static Path walk(String path) {
    List<UnaryOperator<JsonNode>> segments =
        SEGMENT.matcher(path).results().map(segment -> segment(segment.group())).toList();
    return (tree, values) -> {
      JsonNode node = tree;
      for (UnaryOperator<JsonNode> segment : segments) {
        node = segment.apply(node);
      }
      return node.isMissingNode() ? List.of() : List.of(node);
    };
  }

  private static UnaryOperator<JsonNode> segment(String written) {
    String name = written.substring(1);
    if (written.startsWith(".")) {
      return node -> node.path(name);
    }
    int index = Integer.parseInt(name);
    return node -> node.path(index < 0 ? node.size() + index : index);
  }
}
