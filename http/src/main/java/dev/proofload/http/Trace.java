package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Reply;
import dev.proofload.text.Numbers;
import dev.proofload.text.Redaction;
import java.util.stream.Collectors;

/** What a single try shows of an exchange. The engine masks the secrets that it knows. */
final class Trace {
  private static final int SHOWN = 2000;

  private Trace() {}

  static String of(Message request) {
    long length = request.body().length();
    String body = request.text(SHOWN + 1);
    return "> %s %s\n".formatted(request.method(), request.url())
        + headers("> ", request.fields())
        + text("> ", body, length);
  }

  static String of(Reply reply) {
    return "< %s %s\n".formatted(reply.head().protocol(), reply.status())
        + headers("< ", reply.fields())
        + text("< ", reply.excerpt(SHOWN + 1), reply.size());
  }

  /** What the client made of an exchange. */
  static String note(String sentence) {
    return "* " + sentence + "\n";
  }

  static String text(String mark, String text, long size) {
    String shown = text;
    if (text.indexOf(0) >= 0) {
      shown = "(%s, not text)".formatted(Numbers.count(size, "byte"));
    } else if (text.getBytes(UTF_8).length > SHOWN) {
      // Cut between words: half of a secret would not be recognised.
      int end = Math.min(text.length(), SHOWN) - 1;
      while (end > 0 && " \n\"<>&,".indexOf(text.charAt(end)) < 0) {
        end--;
      }
      shown = "%s… (%s)".formatted(text.substring(0, end), Numbers.count(size, "byte"));
    }
    return shown.lines().map(line -> mark + "  " + line + "\n").collect(Collectors.joining());
  }

  private static String headers(String mark, Fields fields) {
    StringBuilder lines = new StringBuilder();
    fields.forEach(
        (name, value) -> {
          String shown = Fields.decode(value);
          if (name.equalsIgnoreCase("Set-Cookie")) {
            shown = shown.replaceFirst("^([^;=]*+=)?+[^;]+", "$1" + Redaction.MASK);
          } else if (Redaction.isSecret(name) && !Message.harmless(name)) {
            shown = Redaction.MASK;
          }
          lines.append(mark).append(name).append(": ").append(shown).append('\n');
        });
    return lines.toString();
  }
}
