package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.http.message.WireRequest;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/** Takes a request apart into the values that a server might echo, so that they can be masked. */
record RequestSecrets(BiConsumer<String, String> found) {
  private static final int MAX_SEARCHED_BYTES = 64 * 1024;

  void message(WireRequest message) {
    login(message.url().userInfo());
    pairs(message.url().query(), "&", UTF_8);
    headers(message.fields());
    body(message.text(MAX_SEARCHED_BYTES), MediaType.of(message.fields()));
  }

  void login(String login) {
    found.accept("credentials", login);
    found.accept("password", login.substring(login.indexOf(':') + 1));
  }

  void headers(HeaderFields fields) {
    fields.filter(name -> !WireRequest.isNonSecretHeader(name)).forEach(this::header);
  }

  private void header(String name, String wire) {
    String value = HeaderFields.decode(wire);
    found.accept(name, value);
    found.accept(name, wire);
    if (name.equalsIgnoreCase("Cookie")) {
      new RequestSecrets((cookie, text) -> found.accept(name, text)).pairs(value, ";", UTF_8);
    } else if (name.equalsIgnoreCase("Authorization")) {
      String credentials = value.substring(value.indexOf(' ') + 1);
      found.accept(name, credentials);
      if (value.matches("Basic (?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?")) {
        login(new String(Base64.getDecoder().decode(credentials), UTF_8));
      }
    }
  }

  private void body(String text, MediaType type) {
    if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
      pairs(text, "&", Objects.requireNonNullElse(type.charset(), UTF_8));
      return;
    }
    try (JsonParser json = Lookup.JSON.createParser(text)) {
      while (json.nextToken() != null) {
        if (json.currentToken().isScalarValue() && !json.currentToken().isBoolean()) {
          found.accept(Objects.requireNonNullElse(json.currentName(), ""), json.getString());
        }
      }
    } catch (JacksonException notJson) {
      // The values before the mistake, or before the end of what was searched, have been found.
    }
  }

  private void pairs(String text, String separator, Charset charset) {
    for (String pair : List.of(text.split(separator, -1))) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        String value = pair.substring(equals + 1);
        found.accept(pair.substring(0, equals), value);
        found.accept(
            pair.substring(0, equals),
            URLDecoder.decode(PercentEncoding.encodeUrl(value), charset));
      }
    }
  }
}
