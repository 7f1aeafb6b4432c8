package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.RequestBody;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** On a fake clock: the first piece of a reply arrives at 1, the second at 2, and so on. */
class FirstByteTest {
  private static final String HINTS = "HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n";
  private static final String REST = "1.1 200 OK\r\nContent-Length: 2\r\n\r\n";

  @Test
  void isThatOfTheFinalReply() {
    assertThat(firstByte(false, "HTTP/", REST, "{}")).isEqualTo(1);
    assertThat(firstByte(false, HINTS, "HTTP/", REST, "{}")).isEqualTo(2);
    assertThat(firstByte(false, "HTTP/1.1 100 Continue\r\n\r\n", HINTS + "HTTP/", REST, "{}"))
        .isEqualTo(2);
  }

  @Test
  void isThatOfTheFinalReplyInHttp2() {
    // SETTINGS, HEADERS with 103, HEADERS with 200, and the last DATA.
    String[] frames =
        Stream.of(
                "000000040000000000",
                "0000050104000000030803313033",
                "00000101040000000388",
                "0000020001000000037b7d")
            .map(hex -> new String(HexFormat.of().parseHex(hex), ISO_8859_1))
            .toArray(String[]::new);
    assertThat(firstByte(true, frames)).isEqualTo(3);
  }

  private static long firstByte(boolean http2, String... pieces) {
    AtomicLong clock = new AtomicLong();
    WireRequest message =
        new WireRequest("GET", Url.parse("http://127.0.0.1/"), HeaderFields.NONE, RequestBody.NONE);
    HttpExchange exchange =
        new HttpExchange(message, Route.DIRECT.withHttp2(http2), 1L << 50, 2, null);
    EmbeddedChannel loop = new EmbeddedChannel();
    EmbeddedChannel socket = new EmbeddedChannel(false, false);
    LoopTransport transport = new LoopTransport(loop.eventLoop(), () -> socket);
    ConnectionPool pool = new ConnectionPool(transport, clock::get);
    pool.submit(exchange);
    loop.runPendingTasks();
    for (String piece : pieces) {
      clock.incrementAndGet();
      socket.writeInbound(socket.alloc().ioBuffer().writeBytes(piece.getBytes(ISO_8859_1)));
    }
    pool.close();
    loop.finishAndReleaseAll();
    socket.releaseOutbound();
    transport.release();
    assertThat(exchange.response().status()).isEqualTo(200);
    return exchange.firstByteAt();
  }
}
