package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import dev.proofload.plan.json.JsonPaths;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A JSONPath with placeholders. Settings are a part of its text, and other values are bound. */
public record JsonPathTemplate(
    List<String> pieces, List<ValueSource> placeholders, JsonPaths.Path path) {
  public static JsonPathTemplate of(YamlNode node, VariableScope scope) {
    List<String> pieces = new ArrayList<>();
    List<ValueSource> placeholders = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    for (TemplatePart part : TemplatePart.split(node)) {
      YamlNode alone = new YamlNode.Scalar(part.written(), false, node.location());
      if (!part.isPlaceholder()) {
        piece.append(part.text());
      } else if (scope.constants().isConstant(alone)) {
        piece.append(scope.constants().text(alone));
      } else {
        placeholders.add(scope.placeholder(node, part));
        pieces.add(piece.toString());
        piece.setLength(0);
      }
    }
    pieces.add(piece.toString());
    return new JsonPathTemplate(
        pieces, placeholders, node.location().locateErrors(() -> JsonPaths.compile(pieces)));
  }

  /** A user's values for the placeholders. */
  public List<JsonNode> bind(Values values) {
    return placeholders.isEmpty()
        ? List.of()
        : placeholders.stream().map(placeholder -> tree(placeholder.evaluate(values))).toList();
  }

  public List<JsonNode> matches(Values values, JsonDocument document) {
    return path.in(document.tree(), bind(values));
  }

  private static JsonNode tree(Object value) {
    return switch (value) {
      case JsonNode node -> node;
      case String text -> StringNode.valueOf(text);
      default -> ValueSource.EXACT_JSON.readTree(value.toString());
    };
  }
}
