package dev.proofload.plan.value;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A reply as JSON. With it, a plugin can use JSONPaths without naming the JSON library. */
public record JsonDocument(JsonNode tree) {
  /** Text that is not JSON gives a document in which no path matches. */
  public static JsonDocument parse(String text) {
    try {
      return new JsonDocument(ValueSource.EXACT_JSON.readTree(text));
    } catch (JacksonException notJson) {
      return new JsonDocument(MissingNode.getInstance());
    }
  }
}
