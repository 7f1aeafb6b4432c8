package dev.proofload.demo;

import dev.proofload.store.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A demo server's response. */
record DemoResponse(int status, Map<String, String> headers, String body) {
  static DemoResponse json(int status, Map<String, ?> fields) {
    return new DemoResponse(
        status,
        Map.of("Content-Type", "application/json"),
        Json.MAPPER.writeValueAsString(new TreeMap<>(fields)));
  }

  static DemoResponse error(int status, String error) {
    return json(status, Map.of("error", error));
  }

  static DemoResponse page(String html) {
    return new DemoResponse(
        200,
        Map.of("Content-Type", "text/html; charset=utf-8"),
        "<!doctype html><title>Demo shop</title><link rel=\"stylesheet\" href=\"/shop.css\">\n"
            + html);
  }

  static DemoResponse redirect(String path) {
    return new DemoResponse(303, Map.of("Location", path), "");
  }

  static DemoResponse styleSheet(DemoRequest request) {
    return new DemoResponse(
        200,
        Map.of("Content-Type", "text/css"),
        "body { font: 16px/2 sans-serif; max-width: 40em; margin: 3em auto }");
  }

  DemoResponse withHeader(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new DemoResponse(status, more, body);
  }
}
