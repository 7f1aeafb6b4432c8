package dev.proofload.importers.traffic;

import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Url;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;

/** A request and its reply, from any source. Header values are text, not bytes from the wire. */
public record Exchange(Instant started, Instant ended, Request request, Reply reply) {
  /** What the client sent. */
  public record Request(String method, Url url, Fields headers, Payload body) {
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
  public record Reply(int status, Fields headers, Supplier<String> text, boolean cached) {
    public static final Reply NONE = new Reply(0, Fields.NONE, () -> "", false);

    public String header(String name) {
      return Objects.requireNonNullElse(headers.first(name), "");
    }

    public String type() {
      return mediaType(header("Content-Type"));
    }
  }

  /** A Content-Type in lower case, without its parameters. */
  public static String mediaType(String contentType) {
    int end = contentType.indexOf(';');
    return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
  }
}
