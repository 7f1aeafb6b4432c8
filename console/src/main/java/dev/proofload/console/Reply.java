package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.proofload.store.Json;
import java.io.IOException;

/** An answer, which a browser may not cache, frame, or name to another site. */
public record Reply(int status, String type, String body) {
  private static final int PIECE = 32 * 1024;

  /** Pages are single files, and may speak to the console alone. */
  private static final String POLICY =
      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:;"
          + " connect-src 'self'; form-action 'none'; frame-ancestors 'none'";

  public static Reply text(int status, String sentence) {
    return new Reply(status, "text/plain", sentence + "\n");
  }

  static Reply html(String page) {
    return new Reply(200, "text/html", page);
  }

  static Reply json(Object value) {
    return new Reply(200, "application/json", Json.MAPPER.writeValueAsString(value));
  }

  void send(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Cache-Control", "no-store");
    headers.set("Referrer-Policy", "no-referrer");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Content-Security-Policy", POLICY);
    byte[] bytes = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    // The JDK keeps, for each connection, a buffer of twice the largest write.
    for (int from = 0; from < bytes.length; from += PIECE) {
      exchange.getResponseBody().write(bytes, from, Math.min(PIECE, bytes.length - from));
    }
  }
}
