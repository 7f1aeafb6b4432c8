import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Think;
import dev.proofload.http.Lookup;
import dev.proofload.http.message.HttpTemplate;
import dev.proofload.http.message.Url;
import dev.proofload.http.wire.SseInbox;
import dev.proofload.rules.Rule;
import dev.proofload.secrets.Redaction;
import dev.proofload.store.Json;
import dev.proofload.text.Durations;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The parsers of short texts. An input's first byte picks one. */
class Phrases {
  private static final Url BASE = Url.parse("http://shop.test/a/b?c");
  private static final JsonNode TREE =
      Json.MAPPER.readTree("{\"a\":[{\"b\":1,\"c\":\"x\"},null,[]]}");

  static void read(byte[] input) throws Throwable {
    String text = input.length == 0 ? "" : new String(input, 1, input.length - 1, UTF_8);
    try {
      switch (input.length == 0 ? ' ' : (char) input[0]) {
        case 'r' -> same(Rule.parse(text), Rule.parse(Rule.parse(text).toString()));
        case 'd' -> {
          Duration time = Think.parse(text).most();
          same(time, Durations.parse(Durations.format(time)));
        }
        case 'u' -> Url.parse(BASE.resolve(text).toString());
        case 't' -> HttpTemplate.of("GET", text, BASE).fill(new Object[] {"a b"});
        case 'j' -> Lookup.json(text).first(TREE);
        case 's' -> Lookup.css(text);
        case 'x' -> Redaction.ofSecrets(text, secret -> secret.accept("token", "t0ken"));
        case 'q' -> call("jdbc.probe.SqlSanitizer", "withoutLiterals", text);
        case 'a' -> call("probes.ProbeAddress", "of", text);
        case 'c' -> call("soak.Condition", "parse", text);
        case 'm' -> call("soak.MemoryLimit", "parse", text);
        case 'p' -> {
          var page =
              Class.forName("dev.proofload.probes.ScrapedMetrics").getDeclaredConstructors()[0];
          page.setAccessible(true);
          page.newInstance(text);
        }
        case 'e' -> same(firstEvent(text, 1), firstEvent(text, Integer.MAX_VALUE));
        default -> {}
      }
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static void call(String type, String name, String text) throws Exception {
    Method method = Class.forName("dev.proofload." + type).getDeclaredMethod(name, String.class);
    method.setAccessible(true);
    method.invoke(null, text);
  }

  /** With no connection to deliver on, the stream ends at its first event. */
  private static String firstEvent(String stream, int piece) throws Throwable {
    class First extends RuntimeException {
      First(String event) {
        super(event, null, false, false);
      }
    }
    var inbox =
        new SseInbox<>(
            1 << 20,
            (name, id, data) -> {
              throw new First(List.of(name, id, data).toString());
            });
    Method read = SseInbox.class.getDeclaredMethod("read", ByteBuf.class);
    read.setAccessible(true);
    try {
      for (ByteBuf bytes = Unpooled.wrappedBuffer(stream.getBytes(UTF_8)); bytes.isReadable(); ) {
        read.invoke(inbox, bytes.readSlice(Math.min(piece, bytes.readableBytes())));
      }
      return "";
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof First first) {
        return first.getMessage();
      }
      throw e;
    }
  }

  private static void same(Object one, Object other) {
    if (!one.equals(other)) {
      throw new AssertionError(one + " is not " + other);
    }
  }
}
