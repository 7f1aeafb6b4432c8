package dev.proofload.plan.step;

import dev.proofload.http.Lookup;
import dev.proofload.plan.Values;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A JSONPath with placeholders. Settings are a part of its text, and other values are bound. */
final class JsonPathTemplate {
  private JsonPathTemplate() {}

  static Function<Values, Lookup> of(YamlNode node, VariableScope scope) {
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
    Function<List<JsonNode>, Lookup> path =
        node.location().locateErrors(() -> Lookup.jsonTemplate(pieces));
    if (placeholders.isEmpty()) {
      Lookup fixed = path.apply(List.of());
      return values -> fixed;
    }
    return values ->
        path.apply(
            placeholders.stream().map(placeholder -> tree(placeholder.evaluate(values))).toList());
  }

  private static JsonNode tree(Object value) {
    return switch (value) {
      case JsonNode node -> node;
      case String text -> StringNode.valueOf(text);
      default -> ValueSource.EXACT_JSON.readTree(value.toString());
    };
  }
}
