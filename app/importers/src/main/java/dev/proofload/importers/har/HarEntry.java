package dev.proofload.importers.har;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Url;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One entry of a HAR, in the dialect of whichever tool wrote it. */
record HarEntry(JsonNode entry, Recording recording, ServiceWorkerFilter worker) {

  private static final Pattern HTTP = Pattern.compile("(?i)\\s*(http|ws)s?:");
  private static final Pattern OTHER_SCHEME = Pattern.compile("[a-zA-Z][\\w+.-]*:(?!\\d)");
  private static final Pattern BARE_OFFSET = Pattern.compile("(?<=T.{8,20})([+-]\\d\\d)(\\d\\d)$");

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
    HeaderFields headers = headers(request);
    String type = text(request.path("postData"), "mimeType");
    String length = Objects.requireNonNullElse(headers.first("Content-Length"), "");
    var data =
        new HarPostData(
            request,
            Objects.requireNonNullElse(headers.first("Content-Type"), type),
            length.matches("\\d{1,18}") ? Long.parseLong(length) : -1);
    Payload body = data.payload();
    if (!body.equals(Payload.NONE) && !type.isEmpty()) {
      headers = headers.plusIfAbsent("Content-Type", type);
    }
    String cookies =
        request
            .path("cookies")
            .valueStream()
            .map(cookie -> text(cookie, "name") + "=" + text(cookie, "value"))
            .collect(Collectors.joining("; "));
    var sent =
        new RecordedExchange.Request(
            method,
            Url.parse(url),
            cookies.isEmpty() ? headers : headers.plusIfAbsent("Cookie", cookies),
            body);
    Instant started = started();
    long micros = (long) (Math.clamp(entry.path("time").asDouble(0), 0, 1e9) * 1000);
    var exchange = new RecordedExchange(started, started.plusNanos(micros * 1000), sent, reply());
    recording.add(exchange);
    if (text(entry.path("response"), "_fetchedViaServiceWorker").equals("true")
        || text(entry, "_fetchType").equals("Service Worker")) {
      worker.answered(exchange);
    }
    if (data.isIncomplete(body)) {
      noteMissingBytes(recording, method);
    }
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
  static void noteMissingBytes(Recording recording, String method) {
    recording.note(
        "The archive lacks some of the bytes that a %s sent, as it does for uploads. The plan sends only those that it has; proofload record captures them all."
            .formatted(method));
  }

  private RecordedExchange.Response reply() {
    JsonNode response = entry.path("response");
    JsonNode content = response.path("content");
    HeaderFields headers = headers(response);
    if (!text(content, "mimeType").isEmpty()) {
      headers = headers.plusIfAbsent("Content-Type", text(content, "mimeType"));
    }
    if (!text(response, "redirectURL").isEmpty()) {
      headers = headers.plusIfAbsent("Location", text(response, "redirectURL"));
    }
    String text = Recording.isSearched(text(content, "mimeType")) ? text(content, "text") : "";
    if (isBase64(content)) {
      // Some tools mark plain text as base64. It is only searched, so it can stay as it is.
      text = HarPostData.base64(text).map(bytes -> new String(bytes, UTF_8)).orElse(text);
    }
    int status = response.path("status").asInt(0);
    String source = text(response, "_serviceWorkerResponseSource");
    boolean cached =
        !source.isEmpty()
            ? !source.equals("network")
            : status != 304
                && (text(entry, "_fromCache").matches("memory|disk|true")
                    || text(entry, "_fetchType").endsWith("Cache")
                    || headers.first("Non-Authoritative-Reason") != null);
    return new RecordedExchange.Response(
        Math.max(0, status), headers, recording.storeBody(text), cached);
  }

  /** Firefox and Safari join the values of a repeated header with line breaks. */
  private static HeaderFields headers(JsonNode message) {
    List<String> pairs = new ArrayList<>();
    for (JsonNode header : message.path("headers")) {
      for (String value : text(header, "value").split("\n", -1)) {
        pairs.add(text(header, "name"));
        pairs.add(value.strip());
      }
    }
    return Recording.headers(pairs).filter(name -> !name.isEmpty() && !name.startsWith(":"));
  }

  static boolean isBase64(JsonNode body) {
    return text(body, "encoding").equalsIgnoreCase("base64");
  }

  static String text(JsonNode owner, String key) {
    JsonNode value = owner.path(key);
    return value.isValueNode() && !value.isNull() ? value.asString() : "";
  }
}
