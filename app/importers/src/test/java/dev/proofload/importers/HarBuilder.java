package dev.proofload.importers;

import dev.proofload.store.Json;
import java.time.Instant;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds a HAR. Each method but {@link #send} adds to the latest entry. */
final class HarBuilder {
  private final ObjectNode root = Json.MAPPER.createObjectNode();
  private final ArrayNode entries = root.putObject("log").put("version", "1.2").putArray("entries");
  private Instant time = Instant.parse("2025-03-01T10:00:00Z");
  ObjectNode entry;

  /** As in {@code GET /path}, for https://shop.test, or with a whole URL. It takes 100 ms. */
  HarBuilder send(String line, String... headers) {
    String[] words = line.split(" ", 2);
    entry = entries.addObject().put("startedDateTime", time.toString()).put("time", 100);
    String url = words[1].startsWith("/") ? "https://shop.test" + words[1] : words[1];
    add(entry.putObject("request").put("method", words[0]).put("url", url), headers);
    return pause(100).reply(200, "", "");
  }

  HarBuilder body(String type, String text) {
    entry.withObject("request").putObject("postData").put("mimeType", type).put("text", text);
    return this;
  }

  HarBuilder reply(int status, String type, String text, String... headers) {
    ObjectNode response = entry.putObject("response").put("status", status);
    response.putObject("content").put("mimeType", type).put("text", text);
    add(response, headers);
    return this;
  }

  HarBuilder json(String text) {
    return reply(200, "application/json", text);
  }

  HarBuilder pause(long millis) {
    time = time.plusMillis(millis);
    return this;
  }

  @Override
  public String toString() {
    return root.toPrettyString();
  }

  private static void add(ObjectNode message, String... headers) {
    ArrayNode list = message.putArray("headers");
    for (String header : headers) {
      list.addObject().put("name", header.split(": ", 2)[0]).put("value", header.split(": ", 2)[1]);
    }
  }
}
