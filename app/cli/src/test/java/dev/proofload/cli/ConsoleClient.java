package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.store.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Speaks to a console as its page does, or with any head that a test spells out. */
record ConsoleClient(URI link) {
  record Reply(int status, String head, String body) {}

  static ConsoleClient of(BackgroundCommand command) throws Exception {
    return new ConsoleClient(URI.create(command.address("The console is at")));
  }

  String token() {
    return link.getQuery().substring("token=".length());
  }

  String host() {
    return "Host: " + link.getAuthority();
  }

  Reply get(String path, String... fields) throws IOException {
    return send("GET " + path + "?" + link.getQuery() + "&" + encoded(fields), host(), "");
  }

  Reply post(String path, String... fields) throws IOException {
    return send("POST " + path + "?" + link.getQuery(), host(), encoded(fields));
  }

  JsonNode json(String path, String... fields) throws IOException {
    return Json.MAPPER.readTree(get(path, fields).body());
  }

  JsonNode stateOnce(Predicate<JsonNode> condition) throws Exception {
    JsonNode state = json("/state");
    while (!condition.test(state)) {
      Thread.sleep(50);
      state = json("/state");
    }
    return state;
  }

  /** The state once the run has ended or been refused. */
  JsonNode settled() throws Exception {
    return stateOnce(state -> state.get("stage").asString().matches("idle|over"));
  }

  Reply send(String line, String headers, String body) throws IOException {
    try (Socket socket = new Socket(link.getHost(), link.getPort())) {
      String request =
          "%s HTTP/1.1\r\n%s\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s"
              .formatted(line, headers, body.length(), body);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
    }
  }

  private static String encoded(String... fields) {
    StringBuilder form = new StringBuilder();
    for (int i = 0; i < fields.length; i += 2) {
      form.append(fields[i])
          .append('=')
          .append(URLEncoder.encode(fields[i + 1], UTF_8))
          .append('&');
    }
    return form.toString();
  }
}
