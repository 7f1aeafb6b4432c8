package dev.proofload.http;

import dev.proofload.Failure;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A whole response. Its body is inflated and parsed only when asked for, and then once. Methods
 * that return a plain value throw a {@link Failure} when there is none; {@link #find} does not.
 */
public final class Response {
  /** Far more than an error sample shows, so that secrets are masked before the text is cut. */
  private static final int MAX_EXCERPT_BYTES = 4096;

  private final WireResponse reply;
  private final Url url;
  private final long nanos;
  private byte @Nullable [] bytes;
  private @Nullable String text;
  private @Nullable JsonNode tree;
  private @Nullable Document page;

  Response(WireResponse reply, Url url, long nanos) {
    this.reply = reply;
    this.url = url;
    this.nanos = nanos;
  }

  public int status() {
    return reply.status();
  }

  /** {@code HTTP/1.0}, {@code HTTP/1.1} or {@code HTTP/2}. */
  public String protocol() {
    return reply.head().protocol();
  }

  /** The URL that answered, after any redirects. */
  public String url() {
    return url.toString();
  }

  /** From sending the request to the last byte of this response. */
  public Duration time() {
    return Duration.ofNanos(nanos);
  }

  /** The size of the body as it was sent, even if it was not kept. */
  public long size() {
    return reply.size();
  }

  /** The first header of a name, in any letter case. */
  public String header(String name) {
    return get(Lookup.header(name));
  }

  /** Every header of a name; empty if there is none. */
  public List<String> headers(String name) {
    return reply.fields().all(name).stream().map(HeaderFields::decode).toList();
  }

  public byte[] bytes() {
    if (bytes == null) {
      bytes = reply.body();
    }
    return bytes;
  }

  /** The body in the charset that its Content-Type, HTML or XML names, or else in UTF-8. */
  public String text() {
    if (text == null) {
      text = new String(bytes(), reply.charset());
    }
    return text;
  }

  /** The first match of a JSONPath: a string without its quotes, and anything else as JSON. */
  public String json(String path) {
    return get(Lookup.json(path));
  }

  public <T> T json(Class<T> type) {
    try {
      return isUtf8() ? Lookup.JSON.readValue(bytes(), type) : Lookup.JSON.readValue(text(), type);
    } catch (JacksonException e) {
      // Jackson's own message quotes the body, which may hold a token that is not yet masked.
      throw new Failure(
          "bad JSON",
          "The body is not a %s, at %s"
              .formatted(
                  type.getSimpleName(),
                  e.getPath().isEmpty() ? "its top level" : e.getPathReference()));
    }
  }

  /** The text of the first element that matches a CSS selector. */
  public String css(String selector) {
    return get(Lookup.css(selector));
  }

  /** An attribute of the first element that matches a CSS selector and has it. */
  public String css(String selector, String attribute) {
    return get(Lookup.css(selector, attribute));
  }

  /** The first match in the text: its first group, or all of it if the pattern has no group. */
  public String regex(String pattern) {
    return get(Lookup.regex(pattern));
  }

  public String get(Lookup lookup) {
    List<String> found = lookup.in(this, 1);
    if (found.isEmpty()) {
      throw new Failure(
          "no match",
          "Nothing matches %s in the response (status %s, %s, %s bytes)"
              .formatted(
                  lookup, status(), find(Lookup.header("Content-Type")).orElse("no type"), size()));
    }
    return found.getFirst();
  }

  /** The first match. It is empty too for a JSONPath on a body that is not JSON. */
  public Optional<String> find(Lookup lookup) {
    return lookup.in(this, 1).stream().findFirst();
  }

  public List<String> findAll(Lookup lookup) {
    return lookup.in(this, Integer.MAX_VALUE);
  }

  /** The body as JSON; a missing node if it is not JSON. */
  public JsonNode tree() {
    if (tree == null) {
      try {
        tree = isUtf8() ? Lookup.JSON.readTree(bytes()) : Lookup.JSON.readTree(text());
      } catch (JacksonException notJson) {
        tree = MissingNode.getInstance();
      }
    }
    return tree;
  }

  Document page() {
    if (page == null) {
      Charset named = MediaType.of(reply.fields()).charset();
      try (InputStream in = new ByteArrayInputStream(bytes())) {
        page = Jsoup.parse(in, named == null ? null : named.name(), url());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return page;
  }

  private boolean isUtf8() {
    return MediaType.of(reply.fields()).isUtf8();
  }

  Failure statusFailure() {
    // An error page explains itself, but a success that was not expected may hold a new token.
    String excerpt = status() < 400 ? "" : reply.excerpt(MAX_EXCERPT_BYTES).strip();
    return new Failure("HTTP " + status(), excerpt.isEmpty() ? summary() : excerpt);
  }

  String summary() {
    return "%s answered with status %s and %s bytes".formatted(url.origin(), status(), size());
  }
}
