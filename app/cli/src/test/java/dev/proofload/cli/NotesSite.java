package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * A site of notes behind a login. It lets any session change any note, and sends a visitor without
 * one to the login page, so neither mistake of a replay shows as an error.
 */
final class NotesSite implements AutoCloseable {
  static final String PASSWORD = "correct-horse-7";

  private static final String LOGIN =
      """
      <form method=post action=/login><input name=user><input type=password name=password>
      <button>Log in</button></form>
      """;

  private final HttpServer server;
  private final Map<String, String> tokensBySession = new HashMap<>();
  private final Map<String, List<String>> changesBySession = new LinkedHashMap<>();
  private int notes;
  private boolean forgetsSessions;

  NotesSite() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            answer(exchange);
          }
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** What each session has changed since the last call, as in {@code edit 2}. */
  synchronized List<List<String>> takeChanges() {
    List<List<String>> changes = List.copyOf(changesBySession.values());
    changesBySession.clear();
    return changes;
  }

  /** Has each session end as soon as it has seen its first page. */
  synchronized void forgetSessions(boolean forgets) {
    forgetsSessions = forgets;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private synchronized void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String id = path.replaceAll("\\D", "");
    Map<String, String> form = form(exchange);
    String session = Objects.toString(exchange.getRequestHeaders().getFirst("Cookie"), "");
    String token = tokensBySession.get(session);
    if (path.equals("/login")) {
      logIn(exchange, form);
    } else if (token == null) {
      redirect(exchange, "/login");
    } else if (path.equals("/home")) {
      send(exchange, 200, "text/html", home(token));
      tokensBySession.keySet().removeIf(any -> forgetsSessions && any.equals(session));
    } else if (path.equals("/go")) {
      redirect(exchange, form.getOrDefault("to", "/home"));
    } else if (path.matches("/notes/\\d+")) {
      send(exchange, 200, "text/html", note(path, token, id));
    } else if (!token.equals(form.get("csrf"))) {
      send(exchange, 403, "text/plain", "Forbidden");
    } else if (path.equals("/notes")) {
      log(session, "create " + ++notes);
      send(exchange, 201, "application/json", "{\"redirect\": \"/notes/%s\"}".formatted(notes));
    } else if (path.equals("/delete")) {
      log(session, "delete " + form.get("note_id"));
      redirect(exchange, "/home");
    } else {
      log(session, "edit " + id);
      redirect(exchange, form.getOrDefault("back", "/home"));
    }
  }

  private void logIn(HttpExchange exchange, Map<String, String> form) throws IOException {
    if (PASSWORD.equals(form.get("password"))) {
      String session = "session=" + UUID.randomUUID();
      tokensBySession.put(session, UUID.randomUUID().toString());
      exchange.getResponseHeaders().add("Set-Cookie", session);
      redirect(exchange, "/home");
    } else {
      send(exchange, 200, "text/html", LOGIN);
    }
  }

  private void log(String session, String change) {
    changesBySession.computeIfAbsent(session, first -> new ArrayList<>()).add(change);
  }

  /** A script makes the note, and then posts the link that it got back in a form. */
  private static String home(String token) {
    return """
      <input id=text><button id=create>Create</button>
      <form method=post action=/go hidden><input name=to><button id=go>Open</button></form>
      <script>
        create.onclick = async () => {
          const body = new URLSearchParams({csrf: "%s", text: text.value});
          const reply = await (await fetch("/notes", {method: "POST", body})).json();
          document.forms[0].to.value = reply.redirect;
          document.forms[0].hidden = false;
        };
      </script>
      """
        .formatted(token);
  }

  private static String note(String path, String token, String id) {
    return """
      <form method=post action=%1$s/edit><input type=hidden name=csrf value=%2$s>
      <input type=hidden name=back value=%1$s><input name=text><button id=save>Save</button></form>
      <form method=post action=/delete><input type=hidden name=csrf value=%2$s>
      <input type=hidden name=note_id value=%3$s><button id=delete>Delete</button></form>
      """
        .formatted(path, token, id);
  }

  private static Map<String, String> form(HttpExchange exchange) throws IOException {
    Map<String, String> form = new HashMap<>();
    for (String pair : new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1)) {
      String[] halves = pair.split("=", 2);
      form.put(halves[0], URLDecoder.decode(halves[halves.length - 1], UTF_8));
    }
    return form;
  }

  private static void redirect(HttpExchange exchange, String path) throws IOException {
    exchange.getResponseHeaders().add("Location", path);
    exchange.sendResponseHeaders(303, -1);
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
