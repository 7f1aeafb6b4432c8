package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.store.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A JSON body. It is written as YAML if that gives the same bytes, and otherwise as its text. */
final class DraftJsonBody {
  private static final int MAX_YAML_DEPTH = 30;
  private static final Pattern START = Pattern.compile("\\s*[{\\[]");

  final List<ValueSlot> slots = new ArrayList<>();
  private final String text;
  private final StringBuilder compact = new StringBuilder();
  private Object tree = "";
  private boolean fitsYaml = true;
  private int offset;

  private DraftJsonBody(String text) {
    this.text = text;
  }

  static Optional<DraftJsonBody> of(String text) {
    if (!START.matcher(text).lookingAt()) {
      return Optional.empty();
    }
    DraftJsonBody body = new DraftJsonBody(text);
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      json.nextToken();
      body.tree = body.read(json, "", "", 0);
      body.slots.add(ValueSlot.separator(text.substring(body.offset)));
      return json.nextToken() == null ? Optional.of(body) : Optional.empty();
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  Object toYaml() {
    return fitsYaml && text.contentEquals(compact) ? toYaml(tree) : ValueSlot.asSent(slots);
  }

  private static Object toYaml(Object node) {
    return switch (node) {
      case Map<?, ?> object -> {
        Map<String, Object> map = new LinkedHashMap<>();
        object.forEach((key, value) -> map.put("" + key, toYaml(value)));
        yield map;
      }
      case List<?> array -> array.stream().map(DraftJsonBody::toYaml).toList();
      case ValueSlot slot when slot.kind == Kind.NUMBER && !slot.hasPlaceholder() ->
          new YamlWriter.Unquoted(slot.value);
      case ValueSlot slot -> slot.decoded();
      default -> node;
    };
  }

  private Object read(JsonParser json, String parent, String name, int depth) {
    fitsYaml &= depth < MAX_YAML_DEPTH;
    if (json.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Object> object = new LinkedHashMap<>();
      compact.append('{');
      for (String key = json.nextName(); key != null; key = json.nextName()) {
        compact
            .append(object.isEmpty() ? "\"" : ",\"")
            .append(JsonTemplate.escaped(key))
            .append("\":");
        json.nextToken();
        fitsYaml &=
            object.put(key, read(json, name, key, depth + 1)) == null && YamlWriter.isKey(key);
      }
      compact.append('}');
      return object;
    } else if (json.currentToken() == JsonToken.START_ARRAY) {
      List<Object> array = new ArrayList<>();
      compact.append('[');
      while (json.nextToken() != JsonToken.END_ARRAY) {
        compact.append(array.isEmpty() ? "" : ",");
        array.add(read(json, parent, name, depth + 1));
      }
      compact.append(']');
      return array;
    }
    return scalar(json, parent, name);
  }

  private Object scalar(JsonParser json, String parent, String name) {
    String value = json.getString();
    boolean string = json.currentToken() == JsonToken.VALUE_STRING;
    compact.append(string ? '"' + JsonTemplate.escaped(value) + '"' : value);
    if (!string && !json.currentToken().isNumeric()) {
      return new YamlWriter.Unquoted(value);
    }
    int start = (int) json.currentTokenLocation().getCharOffset() + (string ? 1 : 0);
    int end = string ? (int) json.currentLocation().getCharOffset() - 1 : start + value.length();
    fitsYaml &= string || !value.matches(".*[eE][-+]?\\d{5,}");
    ValueSlot slot =
        string
            ? SlotParser.value(
                Kind.STRING, name, value, text.substring(start, end), JsonTemplate::escaped)
            : ValueSlot.of(Kind.NUMBER, name, value);
    slot.parent = parent;
    slots.add(ValueSlot.separator(text.substring(offset, start)));
    slots.add(slot);
    offset = end;
    return slot;
  }
}
