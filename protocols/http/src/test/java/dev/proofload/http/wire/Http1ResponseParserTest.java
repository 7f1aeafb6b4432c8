package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.http.message.ResponseHead;
import dev.proofload.http.message.WireResponse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http1ResponseParserTest {
  private record Seen(
      int status,
      List<String> headers,
      String body,
      boolean keepAlive,
      List<String> cookies,
      boolean compressed) {}

  private static final class Recorder implements Http1ResponseParser.Listener {
    final Http1ResponseParser reader = new Http1ResponseParser(this);
    WireResponse reply;
    boolean ended;
    boolean keepAlive;

    Recorder() {
      reader.expect(false);
    }

    @Override
    public void head(ResponseHead head) {
      reply = new WireResponse(head, 1 << 20);
    }

    @Override
    public void body(ByteBuf bytes, int length) {
      reply.append(bytes, length);
    }

    @Override
    public void end(boolean keepAlive) {
      ended = true;
      this.keepAlive = keepAlive;
    }
  }

  @Property(tries = 600, seed = "1")
  void agreesWithNettyWhereverTheReplyIsCut(@ForAll Random random) {
    String wire = anyReply(random);
    Recorder ours = new Recorder();
    int largest = pick(random, List.of(1, 7, 300, 100_000));
    for (int at = 0, end; at < wire.length(); at = end) {
      assertThat(ours.ended).isFalse();
      end = Math.min(wire.length(), at + 1 + random.nextInt(largest));
      ByteBuf piece = bytes(wire.substring(at, end));
      ours.reader.read(piece, 0);
      assertThat(piece.isReadable()).isFalse();
    }

    assertThat(ours.ended).isNotEqualTo(ours.reader.endsAtClose());
    List<String> headers = new ArrayList<>();
    ours.reply.fields().forEach((name, value) -> headers.add(name + "=" + value));
    String body = new String(ours.reply.body(), ISO_8859_1);
    assertThat(
            new Seen(
                ours.reply.status(),
                headers,
                body,
                ours.keepAlive,
                ours.reply.head().cookies(),
                ours.reply.head().compressed()))
        .isEqualTo(byNetty(wire));
  }

  @Property(tries = 1000, seed = "2")
  void aDamagedReplyIsReadOrRefusedAndNothingElse(@ForAll Random random) {
    StringBuilder wire = new StringBuilder(anyReply(random));
    for (int i = 0; i < 3; i++) {
      wire.setCharAt(
          random.nextInt(wire.length()),
          pick(random, List.of('\n', '\r', ':', ' ', 'f', '\0', 'ÿ')));
    }
    Recorder ours = new Recorder();
    try {
      ours.reader.read(bytes(wire.toString()), 0);
    } catch (DecoderException refused) {
      return;
    }
    if (ours.reply != null) {
      assertThat(ours.reply.status()).isBetween(101, 999);
      ours.reply.fields().forEach((name, value) -> assertThat(value).doesNotContain("\r", "\n"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.1 2x0 OK\r\n\r\n",
        "HTTP/1.1 2000 OK\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nab\r\n",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nffffffffffffffffff\r\n"
      })
  void doubtfulFramingIsRefused(String wire) {
    assertThatThrownBy(() -> new Recorder().reader.read(bytes(wire), 0))
        .isInstanceOf(DecoderException.class);
  }

  @Test
  void endlessHeadersAreRefused() {
    ByteBuf wire = bytes("HTTP/1.1 200 OK\r\n" + "A: b\r\n".repeat(100_000));
    assertThatThrownBy(() -> new Recorder().reader.read(wire, 0)).hasMessageContaining("256 KiB");
  }

  @Test
  void aBodyOfFiveGigabytesIsCountedToItsEnd() {
    Recorder ours = new Recorder();
    ours.reader.read(bytes("HTTP/1.1 200 OK\r\nContent-Length: 5000000000\r\n\r\n"), 0);
    ByteBuf block = Unpooled.wrappedBuffer(new byte[1_000_000]);
    for (int i = 0; i < 5000; i++) {
      assertThat(ours.ended).isFalse();
      ours.reader.read(block.readerIndex(0), 0);
    }
    assertThat(ours.ended).isTrue();
    assertThat(ours.reply.size()).isEqualTo(5_000_000_000L);
  }

  private static Seen byNetty(String wire) {
    EmbeddedChannel netty = new EmbeddedChannel(new HttpResponseDecoder());
    netty.writeInbound(bytes(wire));
    netty.finish();
    HttpResponse head = null;
    StringBuilder body = new StringBuilder();
    for (HttpObject part = netty.readInbound(); part != null; part = netty.readInbound()) {
      assertThat(part.decoderResult().cause()).isNull();
      if (part instanceof HttpResponse response) {
        head = response;
      } else if (part instanceof HttpContent content) {
        body.append(content.content().toString(ISO_8859_1));
        content.release();
      }
    }
    int status = head.status().code();
    boolean framed =
        HttpUtil.isContentLengthSet(head)
            || HttpUtil.isTransferEncodingChunked(head)
            || status == 204
            || status == 304;
    return new Seen(
        status,
        head.headers().entries().stream().map(h -> h.getKey() + "=" + h.getValue()).toList(),
        body.toString(),
        framed && HttpUtil.isKeepAlive(head),
        head.headers().getAll("set-cookie"),
        head.headers().contains("content-encoding"));
  }

  private static String anyReply(Random random) {
    int status = pick(random, List.of(200, 200, 200, 204, 304, 404, 503));
    boolean old = random.nextInt(5) == 0;
    boolean empty = status == 204 || status == 304;
    StringBuilder wire = new StringBuilder();
    wire.append(
        pick(
            random,
            List.of(
                "",
                "",
                "HTTP/1.1 100 Continue\r\n\r\n",
                "HTTP/1.1 103 Hints\r\nLink: <a>\r\n\r\n")));
    wire.append(old ? "HTTP/1.0 " : "HTTP/1.1 ").append(status);
    wire.append(pick(random, List.of(" OK", " ", " Not So Good"))).append("\r\n");
    List<String> some =
        List.of(
            "Connection: close",
            "Connection:keep-alive",
            "Set-Cookie: a=b; Path=/",
            "Content-Encoding: identity",
            "Server:  x \t",
            "Content-Type: a/b",
            "X-Content-Length: 7",
            "Cache-Control:",
            "Tea: café",
            "Folded: a\r\n b",
            "Csp: " + "x".repeat(700));
    for (int i = random.nextInt(6); i > 0; i--) {
      wire.append(anyCase(random, pick(random, some))).append("\r\n");
    }
    switch (random.nextInt(old || empty ? 2 : 4)) {
      case 0 -> wire.append("\r\n").append(empty ? "" : anyText(random, 0));
      case 1 -> {
        String body = anyText(random, 0);
        wire.append(anyCase(random, "Content-Length: ")).append(body.length()).append("\r\n\r\n");
        wire.append(empty ? "" : body);
      }
      default -> {
        wire.append(anyCase(random, "Transfer-Encoding: chunked\r\n\r\n"));
        for (int i = random.nextInt(4); i > 0; i--) {
          String chunk = anyText(random, 1);
          wire.append(anyCase(random, Integer.toHexString(chunk.length())));
          wire.append(pick(random, List.of("", ";a=1", ";fee=\"b c\"")))
              .append("\r\n" + chunk + "\r\n");
        }
        wire.append("0\r\n")
            .append(pick(random, List.of("", "Digest: 1\r\nA: b\r\n")))
            .append("\r\n");
      }
    }
    return wire.toString();
  }

  private static String anyText(Random random, int least) {
    StringBuilder text = new StringBuilder();
    for (int i = least + random.nextInt(60); i > 0; i--) {
      text.append(pick(random, List.of("\r\n", "0", "HTTP/1.1 200 OK", "ÿ", "\n")));
    }
    return text.toString();
  }

  private static String anyCase(Random random, String text) {
    return pick(
        random, List.of(text, text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT)));
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static ByteBuf bytes(String text) {
    return Unpooled.wrappedBuffer(text.getBytes(ISO_8859_1));
  }
}
