package dev.proofload.plan.json;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A JSONPath query of RFC 9535, whole or inside a filter.
 *
 * @param relative whether it starts with {@code @}
 */
record JsonPathQuery(boolean relative, List<Segment> segments) implements JsonPathFilters.Term {
  /** The document, and the values that are bound to the path's placeholders. */
  record Context(JsonNode root, List<JsonNode> values) {}

  @FunctionalInterface
  interface Selector {
    void select(JsonNode node, Context context, List<JsonNode> found);
  }

  /** A name or an index. */
  record Child(JsonPathFilters.Operand key) implements Selector {
    @Override
    public void select(JsonNode node, Context context, List<JsonNode> found) {
      JsonNode child = child(node, key.of(node, context));
      if (!child.isMissingNode()) {
        found.add(child);
      }
    }

    private JsonNode child(JsonNode node, JsonNode name) {
      boolean bound = key instanceof JsonPathFilters.Bound;
      if (!node.isArray()) {
        return name.isString() || bound ? node.path(JsonPaths.text(name)) : JsonPathFilters.NOTHING;
      }
      JsonNode index = bound ? JsonPathFilters.asNumber(name) : name;
      return index.isNumber() && index.canConvertToInt()
          ? node.path(index.intValue() + (index.intValue() < 0 ? node.size() : 0))
          : JsonPathFilters.NOTHING;
    }
  }

  record Slice(long start, long end, long step) implements Selector {
    @Override
    public void select(JsonNode node, Context context, List<JsonNode> found) {
      if (node.isArray() && step != 0) {
        long last = clamp(end, node.size());
        for (long i = clamp(start, node.size()); step > 0 ? i < last : i > last; i += step) {
          found.add(node.path((int) i));
        }
      }
    }

    private long clamp(long index, int size) {
      int least = step > 0 ? 0 : -1;
      return Math.clamp(index < 0 ? size + index : index, least, size + least);
    }
  }

  /** A filter, or the wildcard. */
  record Children(JsonPathFilters.Test test) implements Selector {
    @Override
    public void select(JsonNode node, Context context, List<JsonNode> found) {
      for (JsonNode child : node) {
        if (test.holds(child, context)) {
          found.add(child);
        }
      }
    }
  }

  record Segment(List<Selector> selectors, boolean descendant) implements Selector {
    @Override
    public void select(JsonNode node, Context context, List<JsonNode> found) {
      for (Selector selector : selectors) {
        selector.select(node, context, found);
      }
      if (descendant) {
        for (JsonNode child : node) {
          select(child, context, found);
        }
      }
    }

    boolean isSingular() {
      return !descendant && selectors.size() == 1 && selectors.getFirst() instanceof Child;
    }
  }

  /** Whether it can match one node at most. */
  boolean isSingular() {
    return segments.stream().allMatch(Segment::isSingular);
  }

  List<JsonNode> select(JsonNode current, Context context) {
    List<JsonNode> nodes = List.of(relative ? current : context.root());
    for (Segment segment : segments) {
      List<JsonNode> found = new ArrayList<>();
      for (JsonNode node : nodes) {
        segment.select(node, context, found);
      }
      nodes = found;
    }
    return nodes;
  }
}
