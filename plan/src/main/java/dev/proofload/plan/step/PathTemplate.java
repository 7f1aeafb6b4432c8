package dev.proofload.plan.step;

import dev.proofload.http.Lookup;
import dev.proofload.plan.Values;
import dev.proofload.plan.value.Part;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A JSONPath with placeholders. Settings are a part of its text, and other values are bound. */
final class PathTemplate {
  private PathTemplate() {}

  static Function<Values, Lookup> of(Node node, Scope scope) {
    List<String> pieces = new ArrayList<>();
    List<Value> holes = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    for (Part part : Part.split(node)) {
      Node alone = new Node.Scalar(part.written(), false, node.place());
      if (!part.hole()) {
        piece.append(part.text());
      } else if (scope.constants().isFixed(alone)) {
        piece.append(scope.constants().text(alone));
      } else {
        holes.add(scope.hole(node, part));
        pieces.add(piece.toString());
        piece.setLength(0);
      }
    }
    pieces.add(piece.toString());
    Function<List<JsonNode>, Lookup> path = node.place().blame(() -> Lookup.jsonTemplate(pieces));
    if (holes.isEmpty()) {
      Lookup fixed = path.apply(List.of());
      return values -> fixed;
    }
    return values -> path.apply(holes.stream().map(hole -> tree(hole.of(values))).toList());
  }

  private static JsonNode tree(Object value) {
    return switch (value) {
      case JsonNode node -> node;
      case String text -> StringNode.valueOf(text);
      default -> Value.EXACT.readTree(value.toString());
    };
  }
}
