package dev.proofload.importers.har;

import dev.proofload.BadInput;
import dev.proofload.importers.traffic.Recording;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads the fields of one entry that a plan needs, and skips the rest. */
final class HarEntryReader {
  private static final int MAX_VALUES = 100_000;
  private static final Set<String> USED_KEYS =
      Set.of(
          ("startedDateTime time _fromCache _fetchType request method url headers cookies name value postData mimeType"
                  + " text encoding params fileName contentType response status redirectURL content"
                  + " bodySize _fetchedViaServiceWorker _serviceWorkerResponseSource")
              .split(" ", -1));

  private final JsonParser json;
  private int values;

  private HarEntryReader(JsonParser json) {
    this.json = json;
  }

  /** The parser is at the entry's first token. */
  static JsonNode read(JsonParser json) {
    return new HarEntryReader(json).value();
  }

  private JsonNode value() {
    if (++values > MAX_VALUES) {
      throw new BadInput("This entry has over 100,000 values. Export the file without it.");
    } else if (json.currentToken() == JsonToken.START_OBJECT) {
      return object();
    } else if (json.currentToken() != JsonToken.START_ARRAY) {
      return json.readValueAsTree();
    }
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      array.add(value());
    }
    return array;
  }

  private JsonNode object() {
    boolean content = "content".equals(json.currentName());
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      json.nextToken();
      boolean unread =
          content
              && name.equals("text")
              && !Recording.isSearched(HarEntry.text(object, "mimeType"));
      if (unread || !USED_KEYS.contains(name)) {
        json.skipChildren();
      } else {
        object.set(name, value());
      }
    }
    return object;
  }
}
