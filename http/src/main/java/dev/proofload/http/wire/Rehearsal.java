package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.http.loop.NettyLoop;
import dev.proofload.http.message.Body;
import dev.proofload.http.message.Fields;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Url;
import io.netty.channel.ChannelException;
import io.netty.channel.embedded.EmbeddedChannel;

/**
 * Plays an exchange in memory. Otherwise the first requests would wait some hundreds of
 * milliseconds for classes to load, and the server would get the blame.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Only the loading matters.
public final class Rehearsal {
  private static final byte[] REPLY =
      "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(ISO_8859_1);

  private Rehearsal() {}

  /** Sends no packet. */
  public static boolean play(NettyLoop loop, Route route) {
    Url url = Url.parse("http://127.0.0.1/");
    Message message = new Message("POST", url, Fields.NONE.plusText("A", "b"), Body.of("{}"));
    Pool pool = new Pool(loop, System::nanoTime);
    Exchange exchange = new Exchange(message, route, 0, 2, null);
    EmbeddedChannel channel = new EmbeddedChannel();
    Link link =
        route.http2()
            ? new Http2(pool, channel, url.origin(), route)
            : new Http1(pool, channel, url.origin(), route, false);
    link.install();
    link.start(exchange);
    link.takes(exchange);
    if (!route.http2()) {
      channel.writeInbound(channel.alloc().ioBuffer().writeBytes(REPLY));
    }
    link.abandon(exchange);
    channel.finishAndReleaseAll();
    new Dial(pool, exchange).takes(exchange);
    route.addresses().of("127.0.0.1").join();
    try {
      var socket = loop.sockets().newChannel();
      loop.eventLoop().register(socket).addListener(registered -> socket.close());
      return true;
    } catch (ChannelException noSocket) {
      return false; // The first request will meet the same trouble, and report it.
    }
  }
}
