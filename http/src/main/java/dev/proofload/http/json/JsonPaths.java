package dev.proofload.http;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.spi.json.Jackson3JsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.Jackson3MappingProvider;
import dev.proofload.http.Lookup.TreeSearch;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Compiles JSONPaths. */
final class JsonPaths {
  private static final Pattern PLAIN_PATH =
      Pattern.compile("\\$(?:\\.[A-Za-z_][\\w-]*+|\\[-?\\d{1,9}])*+");

  private static final Pattern MOVE = Pattern.compile("[.\\[][\\w-]+");

  private JsonPaths() {}

  static TreeSearch compile(String path) {
    if (PLAIN_PATH.matcher(path).matches()) {
      return walk(path);
    }
    String hint = "Write one such as $.items[0].id.";
    if (!path.startsWith("$") || count(path, '[') != count(path, ']')) {
      throw Lookup.malformed(path, "a JSONPath", hint);
    }
    try {
      JsonPath.compile(path);
    } catch (JsonPathException | IndexOutOfBoundsException e) {
      throw Lookup.malformed(path, "a JSONPath", hint);
    }
    return new PathSearch(path);
  }

  /** Most paths only name one place, and walking there is much cheaper than the library. */
  private static TreeSearch walk(String path) {
    List<UnaryOperator<JsonNode>> moves =
        MOVE.matcher(path).results().map(move -> move(move.group())).toList();
    return (tree, most) -> {
      JsonNode node = tree;
      for (UnaryOperator<JsonNode> move : moves) {
        node = move.apply(node);
      }
      return node.isMissingNode() ? List.of() : List.of(node);
    };
  }

  private static UnaryOperator<JsonNode> move(String written) {
    String name = written.substring(1);
    if (written.startsWith(".")) {
      return node -> node.path(name);
    }
    int index = Integer.parseInt(name);
    return node -> node.path(index < 0 ? node.size() + index : index);
  }

  private static long count(String path, char bracket) {
    return path.replaceAll("'[^']*'|\"[^\"]*\"", "").chars().filter(c -> c == bracket).count();
  }

  private static final class PathSearch implements TreeSearch {
    private static final Configuration TREES =
        Configuration.builder()
            .jsonProvider(new Jackson3JsonNodeJsonProvider(Lookup.JSON))
            .mappingProvider(new Jackson3MappingProvider(Lookup.JSON))
            .build();

    private final JsonPath path;

    PathSearch(String path) {
      this.path = JsonPath.compile(path);
    }

    @Override
    public List<JsonNode> in(JsonNode tree, int most) {
      if (tree.isMissingNode()) {
        return List.of();
      }
      Object read;
      try {
        read = path.read(tree, TREES);
      } catch (JsonPathException nothing) {
        return List.of();
      }
      JsonNode found = read instanceof JsonNode node ? node : Lookup.JSON.valueToTree(read);
      return found.isArray() && !path.isDefinite()
          ? found.valueStream().limit(most).toList()
          : List.of(found);
    }
  }

  /** A string without its quotes, and anything else as JSON. */
  static String text(JsonNode node) {
    if (node.isBigDecimal() && Math.abs(node.decimalValue().scale()) < 100) {
      return node.decimalValue().toPlainString();
    }
    return node.isString() || node.isNumber() ? node.asString() : node.toString();
  }
}
