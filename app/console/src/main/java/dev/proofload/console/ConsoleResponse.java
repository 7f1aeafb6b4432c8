package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.proofload.store.Json;
import java.io.IOException;

/** An HTTP response, with headers that forbid caching, framing and sending a referrer. */
public record ConsoleResponse(int status, String contentType, String body) {
  private static final int CHUNK_BYTES = 32 * 1024;

  /** Pages are self-contained, and may connect only to the console. */
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:;"
          + " connect-src 'self'; form-action 'none'; frame-ancestors 'none'";

  public static ConsoleResponse text(int status, String sentence) {
    return new ConsoleResponse(status, "text/plain", sentence + "\n");
  }

  static ConsoleResponse html(String page) {
    return new ConsoleResponse(200, "text/html", page);
  }

  static ConsoleResponse json(Object value) {
    return new ConsoleResponse(200, "application/json", Json.MAPPER.writeValueAsString(value));
  }

  void send(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", contentType + "; charset=utf-8");
    headers.set("Cache-Control", "no-store");
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Content-Security-Policy", CONTENT_SECURITY_POLICY);
    byte[] bytes = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    // The JDK keeps, for each connection, a buffer of twice the largest write.
    for (int from = 0; from < bytes.length; from += CHUNK_BYTES) {
      exchange.getResponseBody().write(bytes, from, Math.min(CHUNK_BYTES, bytes.length - from));
    }
  }
}
