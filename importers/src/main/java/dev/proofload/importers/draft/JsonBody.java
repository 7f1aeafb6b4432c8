package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;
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
final class JsonBody {
  private static final int DEEPEST_AS_YAML = 30;
  private static final Pattern START = Pattern.compile("\\s*[{\\[]");

  final List<Slot> slots = new ArrayList<>();
  private final String text;
  private final StringBuilder compact = new StringBuilder();
  private Object tree = "";
  private boolean fitsYaml = true;
  private int done;

  private JsonBody(String text) {
    this.text = text;
  }

  static Optional<JsonBody> of(String text) {
    if (!START.matcher(text).lookingAt()) {
      return Optional.empty();
    }
    JsonBody body = new JsonBody(text);
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      json.nextToken();
      body.tree = body.read(json, "", "", 0);
      body.slots.add(Slot.between(text.substring(body.done)));
      return json.nextToken() == null ? Optional.of(body) : Optional.empty();
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  Object written() {
    return fitsYaml && text.contentEquals(compact) ? written(tree) : Slot.asSent(slots);
  }

  private static Object written(Object node) {
    return switch (node) {
      case Map<?, ?> object -> {
        Map<String, Object> map = new LinkedHashMap<>();
        object.forEach((key, value) -> map.put("" + key, written(value)));
        yield map;
      }
      case List<?> array -> array.stream().map(JsonBody::written).toList();
      case Slot slot when slot.kind == Kind.NUMBER && !slot.varies() -> new Yaml.Bare(slot.value);
      case Slot slot -> slot.decoded();
      default -> node;
    };
  }

  private Object read(JsonParser json, String parent, String name, int depth) {
    fitsYaml &= depth < DEEPEST_AS_YAML;
    if (json.currentToken() == JsonToken.START_OBJECT) {
      Map<String, Object> object = new LinkedHashMap<>();
      compact.append('{');
      for (String key = json.nextName(); key != null; key = json.nextName()) {
        compact
            .append(object.isEmpty() ? "\"" : ",\"")
            .append(JsonTemplate.escaped(key))
            .append("\":");
        json.nextToken();
        fitsYaml &= object.put(key, read(json, name, key, depth + 1)) == null && Yaml.isKey(key);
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
      return new Yaml.Bare(value);
    }
    int start = (int) json.currentTokenLocation().getCharOffset() + (string ? 1 : 0);
    int end = string ? (int) json.currentLocation().getCharOffset() - 1 : start + value.length();
    fitsYaml &= string || !value.matches(".*[eE][-+]?\\d{5,}");
    Slot slot =
        string
            ? Slots.value(
                Kind.STRING, name, value, text.substring(start, end), JsonTemplate::escaped)
            : Slot.of(Kind.NUMBER, name, value);
    slot.parent = parent;
    slots.add(Slot.between(text.substring(done, start)));
    slots.add(slot);
    done = end;
    return slot;
  }
}
