package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.WireRequest;
import dev.proofload.http.message.WireResponse;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Numbers;
import java.util.stream.Collectors;

/**
 * Describes an exchange for the {@code try} command. The engine masks the secrets that it knows.
 */
final class ExchangeTrace {
  private static final int MAX_SHOWN_BYTES = 2000;

  private ExchangeTrace() {}

  static String of(WireRequest request) {
    long length = request.body().length();
    String body = request.text(MAX_SHOWN_BYTES + 1);
    return "> %s %s\n".formatted(request.method(), request.url())
        + headers("> ", request.fields())
        + text("> ", body, length);
  }

  static String of(WireResponse reply) {
    return "< %s %s\n".formatted(reply.head().protocol(), reply.status())
        + headers("< ", reply.fields())
        + text("< ", reply.excerpt(MAX_SHOWN_BYTES + 1), reply.size());
  }

  /** The client's own notes on an exchange. */
  static String note(String sentence) {
    return "* " + sentence + "\n";
  }

  static String text(String prefix, String text, long size) {
    String shown = text;
    if (text.indexOf(0) >= 0) {
      shown = "(%s, not text)".formatted(Numbers.count(size, "byte"));
    } else if (text.getBytes(UTF_8).length > MAX_SHOWN_BYTES) {
      // Cut between words: half of a secret would not be recognised.
      int end = Math.min(text.length(), MAX_SHOWN_BYTES) - 1;
      while (end > 0 && " \n\"<>&,".indexOf(text.charAt(end)) < 0) {
        end--;
      }
      shown = "%s… (%s)".formatted(text.substring(0, end), Numbers.count(size, "byte"));
    }
    return shown.lines().map(line -> prefix + "  " + line + "\n").collect(Collectors.joining());
  }

  private static String headers(String prefix, HeaderFields fields) {
    StringBuilder lines = new StringBuilder();
    fields.forEach(
        (name, value) -> {
          String shown = HeaderFields.decode(value);
          if (name.equalsIgnoreCase("Set-Cookie")) {
            shown = shown.replaceFirst("^([^;=]*+=)?+[^;]+", "$1" + Redaction.MASK);
          } else if (Redaction.isSecret(name) && !WireRequest.isNonSecretHeader(name)) {
            shown = Redaction.MASK;
          }
          lines.append(prefix).append(name).append(": ").append(shown).append('\n');
        });
    return lines.toString();
  }
}
