package dev.proofload.importers.draft;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Writes maps, lists and text as YAML. Short collections go on one line. */
final class YamlWriter {
  /** A number, a boolean or null, which gets no quotes. */
  record Unquoted(String text) {}

  private static final int MAX_FLOW_LENGTH = 64;
  private static final int WIDTH = 96;
  private static final Pattern TYPED =
      Pattern.compile("(?i)|~|null|true|false|<<|-?\\d+(\\.\\d+)?(e[-+]?\\d+)?");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]");

  private YamlWriter() {}

  /** An ordered map from alternating keys and values. */
  static Map<String, Object> map(Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put(pairs[i].toString(), pairs[i + 1]);
    }
    return map;
  }

  /** Whether a name can be a key. Keys have no placeholders, and so no way to escape one. */
  static boolean isKey(String name) {
    return !name.equals("<<") && ValueSlot.literal(name).equals(name);
  }

  static String of(Map<String, Object> map) {
    StringBuilder text = new StringBuilder();
    map.forEach(
        (key, value) -> {
          DumpSettings settings =
              DumpSettings.builder()
                  .setSchema(
                      // This schema treats every scalar as text, so TYPED alone decides on quotes.
                      new FailsafeSchema())
                  .setWidth(WIDTH)
                  .setSplitLines(value instanceof String body && body.contains("\r\n"))
                  .setIndicatorIndent(2)
                  .setIndentWithIndicator(true)
                  .build();
          Node entry =
              new MappingNode(
                  Tag.MAP, List.of(new NodeTuple(node(key), node(value))), FlowStyle.BLOCK);
          text.append(
              new Present(settings)
                  .emitToString(new Serialize(settings).serializeOne(entry).iterator()));
        });
    return text.toString();
  }

  private static Node node(Object value) {
    return switch (value) {
      case Map<?, ?> map ->
          new MappingNode(
              Tag.MAP,
              map.entrySet().stream()
                  .map(entry -> new NodeTuple(node(entry.getKey()), node(entry.getValue())))
                  .toList(),
              style(value));
      case List<?> list ->
          new SequenceNode(Tag.SEQ, list.stream().map(YamlWriter::node).toList(), style(value));
      case String text -> new ScalarNode(Tag.STR, text, style(text));
      case Unquoted bare -> new ScalarNode(Tag.STR, bare.text(), ScalarStyle.PLAIN);
      default -> new ScalarNode(Tag.STR, value.toString(), ScalarStyle.PLAIN);
    };
  }

  private static FlowStyle style(Object collection) {
    return length(collection) <= MAX_FLOW_LENGTH ? FlowStyle.FLOW : FlowStyle.BLOCK;
  }

  /** The emitter adds quotes where plain text would not read back. */
  private static ScalarStyle style(String text) {
    if (TYPED.matcher(text).matches() || UNPRINTABLE.matcher(text).find() || text.isBlank()) {
      return ScalarStyle.DOUBLE_QUOTED;
    } else if (text.contains("\n")) {
      // A block scalar that kept its trailing blank lines would also absorb those between the
      // steps.
      return text.endsWith("\n\n") ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.LITERAL;
    }
    return ScalarStyle.PLAIN;
  }

  private static long length(Object value) {
    return switch (value) {
      case Map<?, ?> map ->
          map.entrySet().stream().mapToLong(e -> length(e.getKey()) + length(e.getValue())).sum()
              + 2;
      case List<?> list -> list.stream().mapToLong(YamlWriter::length).sum() + 2;
      case Unquoted bare -> bare.text().length() + 2L;
      default -> value.toString().length() + 2L;
    };
  }
}
