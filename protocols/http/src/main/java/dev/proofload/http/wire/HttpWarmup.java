package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.RequestBody;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
import io.netty.channel.ChannelException;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;

/**
 * Runs an exchange in memory, and sends no packet. Otherwise the first requests would wait for
 * classes to load, and that time would count as the server's latency.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Only the loading matters.
public final class HttpWarmup {
  private static final byte[] HTTP1 =
      "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(ISO_8859_1);

  /** SETTINGS, then HEADERS with status 200 and a last DATA on the first stream. */
  private static final byte[] HTTP2 =
      HexFormat.of()
          .parseHex("000000040000000000" + "00000101040000000388" + "0000020001000000037b7d");

  private HttpWarmup() {}

  /** Returns whether the exchange ran to its end. */
  public static boolean run(LoopTransport real, boolean http2) {
    try {
      var socket = real.sockets.newChannel();
      real.loop.register(socket).addListener(registered -> socket.close());
    } catch (ChannelException noSocket) {
      return false; // The first request will hit the same error, and report it.
    }
    new DnsCache(host -> new InetAddress[] {InetAddress.getLoopbackAddress()}, () -> 0)
        .resolve("rehearsal")
        .join();

    Url url = Url.parse("http://127.0.0.1/");
    WireRequest message =
        new WireRequest("POST", url, HeaderFields.NONE.plusText("A", "b"), RequestBody.of("{}"));
    long deadline = System.nanoTime() + TimeUnit.HOURS.toNanos(1);
    HttpExchange exchange =
        new HttpExchange(message, Route.DIRECT.withHttp2(http2), deadline, 2, null);
    EmbeddedChannel loopChannel = new EmbeddedChannel();
    EmbeddedChannel socket = new EmbeddedChannel(false, false);
    LoopTransport transport = new LoopTransport(loopChannel.eventLoop(), () -> socket);
    ConnectionPool pool = new ConnectionPool(transport, System::nanoTime);
    pool.submit(exchange);
    loopChannel.runPendingTasks();
    socket.writeInbound(socket.alloc().ioBuffer().writeBytes(http2 ? HTTP2 : HTTP1));
    boolean completed = exchange.done() && exchange.succeeded();
    pool.close();
    loopChannel.finishAndReleaseAll();
    socket.releaseOutbound();
    transport.release();
    return completed;
  }
}
