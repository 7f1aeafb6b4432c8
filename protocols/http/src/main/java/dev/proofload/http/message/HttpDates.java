package dev.proofload.http.message;

import io.netty.handler.codec.DateFormatter;
import java.time.Instant;
import java.util.Optional;

/** Reads the dates of headers and cookies, in each spelling that browsers take. */
public final class HttpDates {
  private HttpDates() {}

  public static Optional<Instant> parse(String text) {
    return Optional.ofNullable(DateFormatter.parseHttpDate(text)).map(date -> date.toInstant());
  }
}
