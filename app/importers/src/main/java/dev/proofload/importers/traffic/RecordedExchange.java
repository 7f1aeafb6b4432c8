package dev.proofload.importers.traffic;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.HttpDates;
import dev.proofload.http.message.Url;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request and its reply, from any source. Header values are text, not bytes from the wire. */
public record RecordedExchange(Instant started, Instant ended, Request request, Response response) {
  private static final Pattern EXPIRES = Pattern.compile("(?i);\\s*expires\\s*=([^;]*)");
  private static final Pattern MAX_AGE = Pattern.compile("(?i);\\s*max-age\\s*=\\s*-?\\d");

  /** What the client sent. */
  public record Request(String method, Url url, HeaderFields headers, Payload body) {
    public String header(String name) {
      return Objects.requireNonNullElse(headers.first(name), "");
    }
  }

  /**
   * What came back.
   *
   * @param status 0 when no reply is known
   * @param text the body, if it could hold values to reuse
   * @param cached whether the browser answered by itself
   */
  public record Response(int status, HeaderFields headers, Supplier<String> text, boolean cached) {
    public static final Response NONE = new Response(0, HeaderFields.NONE, () -> "", false);

    public String header(String name) {
      return Objects.requireNonNullElse(headers.first(name), "");
    }

    public String type() {
      return mediaType(header("Content-Type"));
    }
  }

  /**
   * The response's Set-Cookie lines, with each Expires also given as the Max-Age that it meant when
   * it was recorded. A cookie jar would otherwise compare it with today's date.
   */
  public List<String> cookiesSet() {
    Instant then = HttpDates.parse(response.header("Date")).orElse(ended);
    return response.headers().all("Set-Cookie").stream()
        .map(line -> withMaxAge(line, then))
        .toList();
  }

  private static String withMaxAge(String line, Instant then) {
    Matcher expires = EXPIRES.matcher(line);
    return expires.find() && !MAX_AGE.matcher(line).find()
        ? HttpDates.parse(expires.group(1))
            .map(end -> line + "; Max-Age=" + Math.max(0, Duration.between(then, end).toSeconds()))
            .orElse(line)
        : line;
  }

  /** A Content-Type in lower case, without its parameters. */
  public static String mediaType(String contentType) {
    int end = contentType.indexOf(';');
    return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
  }
}
