package dev.proofload.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.util.Objects;

/**
 * A request to the shop. Whatever is absent reads as the empty string.
 *
 * @param route the method and the path, whose second segment is written as {@code {id}}
 */
record DemoRequest(String route, String id, String query, String body, Headers headers) {
  private static final int MAX_BODY_BYTES = 16 << 10;

  static DemoRequest read(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES);
    if (body.length == MAX_BODY_BYTES) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
    }
    String[] segments = exchange.getRequestURI().getRawPath().split("/", -1);
    String id = "";
    if (segments.length > 2 && !segments[1].equals("oauth")) {
      id = segments[2];
      segments[2] = "{id}";
    }
    return new DemoRequest(
        exchange.getRequestMethod().replace("HEAD", "GET") + " " + String.join("/", segments),
        id,
        Objects.toString(exchange.getRequestURI().getRawQuery(), ""),
        new String(body, UTF_8),
        exchange.getRequestHeaders());
  }

  String header(String name) {
    return Objects.toString(headers.getFirst(name), "");
  }

  String parameter(String name) {
    return URLDecoder.decode(find(query, "&", name), UTF_8);
  }

  String field(String name) {
    return URLDecoder.decode(find(body, "&", name), UTF_8);
  }

  String cookie(String name) {
    return find(header("Cookie"), ";", name);
  }

  private static String find(String pairs, String separator, String name) {
    for (String pair : pairs.split(separator, -1)) {
      if (pair.strip().startsWith(name + "=")) {
        return pair.strip().substring(name.length() + 1);
      }
    }
    return "";
  }
}
