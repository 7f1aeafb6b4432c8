package dev.proofload.plan.yaml;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A value in a YAML file, which knows where it was written. */
public sealed interface YamlNode {
  SourceLocation location();

  /**
   * Text.
   *
   * @param plain written with no quotes, so it may be a number, a boolean or null
   */
  record Scalar(String text, boolean plain, SourceLocation location) implements YamlNode {
    private static final Pattern NUMBER =
        Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d{1,4})?");

    public static boolean isNumber(String text) {
      return NUMBER.matcher(text).matches();
    }

    public boolean isNumber() {
      return plain && isNumber(text);
    }

    public boolean isBoolean() {
      return plain && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    }

    public boolean isNull() {
      return plain && (text.isEmpty() || text.equals("~") || text.equalsIgnoreCase("null"));
    }
  }

  /** A list. */
  record Sequence(List<YamlNode> items, SourceLocation location) implements YamlNode {}

  /** A key and its value. */
  record Entry(Scalar key, YamlNode value) {
    public String name() {
      return key.text();
    }
  }

  /** Keys and values, in the order of the file. */
  record Mapping(Map<String, Entry> byName, SourceLocation location) implements YamlNode {
    public static Mapping of(List<Entry> entries, SourceLocation location) {
      Map<String, Entry> byName = new LinkedHashMap<>();
      for (Entry entry : entries) {
        if (byName.put(entry.name(), entry) != null) {
          throw entry
              .key()
              .error(
                  "The key '%s' is here twice. Remove one, or start a new item with '- '."
                      .formatted(Text.plain(entry.name())));
        }
      }
      return new Mapping(byName, location);
    }

    @Override
    public List<Entry> entries() {
      return List.copyOf(byName.values());
    }

    @Override
    public Optional<YamlNode> find(String key) {
      return Optional.ofNullable(byName.get(key)).map(Entry::value);
    }
  }

  default BadInput error(String message) {
    return location().error(message);
  }

  /** A scalar's text. The model has checked that this is one. */
  default String text() {
    throw error("This must be a single value.");
  }

  /** A list's items. Anything else is a list of one. */
  default List<YamlNode> items() {
    return List.of(this);
  }

  /** A mapping's entries. Anything else has none. */
  default List<Entry> entries() {
    return List.of();
  }

  default Optional<YamlNode> find(String key) {
    return Optional.empty();
  }

  default boolean has(String key) {
    return find(key).isPresent();
  }

  default YamlNode get(String key) {
    return find(key).orElseThrow(() -> error("This needs '" + key + "'."));
  }

  /** The items of the list under a key, if there is one. */
  default List<YamlNode> items(String key) {
    return find(key).map(YamlNode::items).orElse(List.of());
  }

  /** The entries of the mapping under a key, if there is one. */
  default List<Entry> entries(String key) {
    return find(key).map(YamlNode::entries).orElse(List.of());
  }

  /** Applies a key's value, if the key is present. An error is reported at that value. */
  default <T> T applyIfPresent(T value, String key, BiFunction<T, YamlNode, T> change) {
    return find(key)
        .map(node -> node.location().locateErrors(() -> change.apply(value, node)))
        .orElse(value);
  }

  /** Whether this node, or any within it, has a key. */
  default boolean hasAnywhere(String key) {
    return has(key)
        || (this instanceof Sequence ? items().stream() : entries().stream().map(Entry::value))
            .anyMatch(inner -> inner.hasAnywhere(key));
  }

  /** Visits this node and every value within it. */
  default void walk(Consumer<YamlNode> visitor) {
    visitor.accept(this);
    if (this instanceof Sequence list) {
      list.items().forEach(item -> item.walk(visitor));
    }
    entries().forEach(entry -> entry.value().walk(visitor));
  }

  /** Refuses a mapping that has more than one of some keys. */
  default void atMostOneOf(String... keys) {
    List<Entry> given = entries().stream().filter(e -> List.of(keys).contains(e.name())).toList();
    if (given.size() > 1) {
      throw given
          .get(1)
          .key()
          .error(
              "'%s' and '%s' cannot go together. Keep one."
                  .formatted(given.get(0).name(), given.get(1).name()));
    }
  }
}
