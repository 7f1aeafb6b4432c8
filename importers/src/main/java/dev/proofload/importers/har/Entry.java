package dev.proofload.importers.har;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Url;
import dev.proofload.importers.traffic.Exchange;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.Recording;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One entry of a HAR, in the dialect of whichever tool wrote it. */
record Entry(JsonNode entry, Recording recording) {

  private static final Pattern HTTP = Pattern.compile("(?i)\\s*(http|ws)s?:");
  private static final Pattern OTHER_SCHEME = Pattern.compile("[a-zA-Z][\\w+.-]*:(?!\\d)");
  private static final Pattern BARE_OFFSET = Pattern.compile("(?<=T.{8,20})([+-]\\d\\d)(\\d\\d)$");
  private static final Pattern ENCODED = Pattern.compile("(?:[\\w.~*+-]|%\\p{XDigit}{2})*+");

  void add() {
    JsonNode request = entry.path("request");
    String url = text(request, "url");
    String method = text(request, "method").toUpperCase(Locale.ROOT);
    if (!HTTP.matcher(url).lookingAt() && OTHER_SCHEME.matcher(url).lookingAt()) {
      recording.note("URLs that reach no server, such as data: and blob:, are left out.");
      return;
    } else if (method.equals("CONNECT")) {
      return; // A proxy's tunnel. What went through it has entries of its own.
    } else if (url.isEmpty() || !method.matches("[A-Z][A-Z_-]*")) {
      throw new BadInput(
          "This entry lacks request.url or a request.method. Export the file again.");
    }
    Fields headers = headers(request);
    Payload body = body(request.path("postData"));
    String type = text(request.path("postData"), "mimeType");
    if (!body.equals(Payload.NONE) && !type.isEmpty()) {
      headers = headers.orElse("Content-Type", type);
    }
    String cookies =
        request
            .path("cookies")
            .valueStream()
            .map(cookie -> text(cookie, "name") + "=" + text(cookie, "value"))
            .collect(Collectors.joining("; "));
    var sent =
        new Exchange.Request(
            method,
            Url.parse(url),
            cookies.isEmpty() ? headers : headers.orElse("Cookie", cookies),
            body);
    noteMissingBytes(sent);
    Instant started = started();
    long micros = (long) (Math.clamp(entry.path("time").asDouble(0), 0, 1e9) * 1000);
    recording.add(new Exchange(started, started.plusNanos(micros * 1000), sent, reply()));
  }

  private Instant started() {
    String written = text(entry, "startedDateTime").strip();
    try {
      String iso = BARE_OFFSET.matcher(written.replace(' ', 'T')).replaceFirst("$1:$2");
      var time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeParseException e) {
      throw new BadInput(
          "This entry's startedDateTime is not a time such as 2025-01-31T09:30:00.000Z.", e);
    }
  }

  /** Browsers leave the bytes of uploads, and of very large bodies, out of the archive. */
  private void noteMissingBytes(Exchange.Request request) {
    String declared = request.header("Content-Length");
    boolean lacks =
        request.body() instanceof Payload.Text(String text)
            ? (text.isEmpty() || text.contains("; filename=\""))
                && declared.matches("\\d{1,18}")
                && Long.parseLong(declared) > text.getBytes(UTF_8).length
            : request.body() instanceof Payload.Parts(var parts)
                && parts.stream()
                    .anyMatch(p -> p.filename().isPresent() && p.content().equals(Payload.NONE));
    if (lacks) {
      recording.note(
          "The archive lacks some of the bytes that a %s sent, as it does for uploads. The plan sends only those that it has; proofload record captures them all."
              .formatted(request.method()));
    }
  }

  private static Payload body(JsonNode data) {
    String text = text(data, "text");
    if (!text.isEmpty()) {
      return isBase64(data) ? Payload.of(base64(text)) : new Payload.Text(text);
    }
    List<JsonNode> params = data.path("params").valueStream().toList();
    if (!params.isEmpty() && Exchange.mediaType(text(data, "mimeType")).startsWith("multipart/")) {
      return new Payload.Parts(params.stream().map(Entry::part).toList());
    }
    // Some tools decode the fields and some do not. Only the second kind leaves escapes.
    List<String> texts = params.stream().map(p -> text(p, "name") + text(p, "value")).toList();
    boolean encoded =
        texts.stream().allMatch(ENCODED.asMatchPredicate())
            && texts.stream().anyMatch(t -> t.contains("%"));
    return new Payload.Text(
        params.stream()
            .map(p -> field(text(p, "name"), encoded) + "=" + field(text(p, "value"), encoded))
            .collect(Collectors.joining("&")));
  }

  private static String field(String text, boolean encoded) {
    return encoded ? text : URLEncoder.encode(text, UTF_8);
  }

  private static Payload.Part part(JsonNode param) {
    return new Payload.Part(
        text(param, "name"),
        Optional.of(text(param, "fileName")).filter(name -> !name.isEmpty()),
        text(param, "contentType"),
        new Payload.Text(text(param, "value")));
  }

  private Exchange.Reply reply() {
    JsonNode response = entry.path("response");
    JsonNode content = response.path("content");
    Fields headers = headers(response);
    if (!text(content, "mimeType").isEmpty()) {
      headers = headers.orElse("Content-Type", text(content, "mimeType"));
    }
    if (!text(response, "redirectURL").isEmpty()) {
      headers = headers.orElse("Location", text(response, "redirectURL"));
    }
    String text = Recording.isSearched(text(content, "mimeType")) ? text(content, "text") : "";
    if (isBase64(content)) {
      try {
        text = new String(base64(text), UTF_8);
      } catch (BadInput mislabelled) {
        // Some tools say base64 of plain text. It is only searched, so it can stay as it is.
      }
    }
    int status = response.path("status").asInt(0);
    boolean cached =
        status != 304
            && (text(entry, "_fromCache").matches("memory|disk|true")
                || text(entry, "_fetchType").endsWith("Cache")
                || headers.first("Non-Authoritative-Reason") != null);
    return new Exchange.Reply(Math.max(0, status), headers, recording.keep(text), cached);
  }

  /** Firefox and Safari join the values of a repeated header with line breaks. */
  private static Fields headers(JsonNode message) {
    List<String> pairs = new ArrayList<>();
    for (JsonNode header : message.path("headers")) {
      for (String value : text(header, "value").split("\n", -1)) {
        pairs.add(text(header, "name"));
        pairs.add(value.strip());
      }
    }
    return Recording.headers(pairs).only(name -> !name.isEmpty() && !name.startsWith(":"));
  }

  private static boolean isBase64(JsonNode body) {
    return text(body, "encoding").equalsIgnoreCase("base64");
  }

  private static byte[] base64(String text) {
    try {
      return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
    } catch (IllegalArgumentException e) {
      throw new BadInput("This entry's body is marked as base64, and is not.", e);
    }
  }

  static String text(JsonNode owner, String key) {
    JsonNode value = owner.path(key);
    return value.isValueNode() && !value.isNull() ? value.asString() : "";
  }
}
