package dev.proofload.http.wire;

import dev.proofload.Failure;
import dev.proofload.http.message.Origin;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a connection (name, socket, proxy, TLS) and hands it the exchanges that wait for it. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty's futures report to their listeners.
final class Dial implements Connection {
  private final Pool pool;
  private final Origin origin;
  private final Route route;

  /** The server to reach, which is the origin unless the route has another destination for it. */
  private final Origin server;

  /** Where the socket goes: to that server, or to a proxy. */
  private final Origin peer;

  private final boolean forwarded;

  /** Whether {@link Http1} will be the only handler: no TLS, tunnel or stream. */
  private final boolean bare;

  private final long deadline;
  private final List<Exchange> waiting = new ArrayList<>(1);
  private @Nullable Channel channel;
  private @Nullable Throwable firstTrouble;
  private boolean fellBack;
  private boolean over;

  Dial(Pool pool, Exchange first) {
    this.pool = pool;
    origin = first.origin();
    route = first.route;
    deadline = first.deadline;
    Proxy proxy = route.proxy();
    server = route.destinations().of(origin);
    peer = proxy == null ? server : route.destinations().ofProxy(proxy.origin());
    // A proxy that is handed the whole URL would go to the URL's own host.
    boolean needsTunnel = route.http2() || first.inbox != null || !server.equals(origin);
    forwarded = proxy != null && proxy.forwards(origin, needsTunnel);
    bare = !origin.tls() && !route.http2() && first.inbox == null && (proxy == null || forwarded);
  }

  void begin(Exchange first) {
    start(first);
    lookUp(pool.now());
  }

  private void lookUp(long began) {
    route
        .addresses()
        .of(peer.host())
        .whenComplete(
            (addresses, trouble) ->
                pool.later(
                    () -> {
                      if (trouble == null) {
                        connect(addresses, began);
                      } else {
                        fail(trouble);
                      }
                    }));
  }

  private void connect(List<InetAddress> addresses, long began) {
    if (over) {
      return;
    }
    try {
      Channel socket = pool.transport.sockets.newChannel();
      channel = socket;
      // Each address gets its part of the time, and the last one runs to the request's timeout.
      long share = Math.max(1, (deadline - pool.now()) / addresses.size() / 1_000_000);
      int millis = addresses.size() == 1 ? 0 : (int) Math.min(share, Integer.MAX_VALUE);
      socket.config().setOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, millis);
      socket.config().setOption(ChannelOption.TCP_NODELAY, true);
      if (bare) {
        socket.config().setRecvByteBufAllocator(pool.transport.buffers.reading());
      }
      socket.pipeline().addLast(new Quiet());
      pool.transport.loop.register(socket);
      reach(socket, new InetSocketAddress(addresses.getFirst(), peer.port()))
          .addListener(
              reached -> {
                if (reached.isSuccess()) {
                  connected(socket, began);
                } else {
                  socket.close();
                  fallBack(addresses, reached.cause(), began);
                }
              });
    } catch (RuntimeException trouble) {
      fallBack(addresses, trouble, began);
    }
  }

  private Future<?> reach(Channel socket, InetSocketAddress address) {
    Proxy proxy = route.proxy();
    if (proxy == null || forwarded) {
      return socket.connect(address);
    }
    ProxyHandler tunnel = proxy.tunnel(address);
    socket.pipeline().addFirst(tunnel);
    var reached = pool.transport.loop.<Boolean>newPromise();
    socket
        .connect(InetSocketAddress.createUnresolved(server.host().split(",", 2)[0], server.port()))
        .addListener(
            tcp -> {
              if (!tcp.isSuccess()) {
                reached.tryFailure(tcp.cause());
              }
            });
    tunnel
        .connectFuture()
        .addListener(
            opened -> {
              if (opened.isSuccess()) {
                reached.trySuccess(true);
              } else {
                reached.tryFailure(opened.cause());
              }
            });
    return reached;
  }

  private void fallBack(List<InetAddress> addresses, Throwable trouble, long began) {
    if (over) {
      return;
    }
    route.addresses().shun(peer.host(), addresses.getFirst());
    // A missing address family looks like a lack of ports, so any other cause is the better one.
    if (firstTrouble == null || Troubles.fault(Troubles.of(firstTrouble, "")).isPresent()) {
      firstTrouble = trouble;
    }
    if (addresses.size() > 1) {
      connect(addresses.subList(1, addresses.size()), began);
    } else {
      fail(firstTrouble);
    }
  }

  private void connected(Channel socket, long began) {
    if (over) {
      return;
    }
    long now = pool.now();
    waiting.getFirst().connectNanos = now - began;
    if (!origin.tls()) {
      handOver(socket, route.http2());
      return;
    }
    try {
      Tls.Engine engine =
          fellBack ? Tls.Engine.JDK : pool.transport.tlsEngine(origin).orElse(Tls.Engine.NATIVE);
      SslHandler tls = route.tls().handler(socket.alloc(), origin, route.http2(), engine);
      socket.pipeline().addBefore(socket.pipeline().context(Quiet.class).name(), null, tls);
      tls.handshakeFuture()
          .addListener(
              shaken -> {
                if (!shaken.isSuccess()) {
                  handshakeFailed(socket, engine, shaken.cause());
                } else if (!over) {
                  pool.transport.shookHands(origin, engine);
                  waiting.getFirst().tlsNanos = pool.now() - now;
                  handOver(socket, "h2".equals(tls.applicationProtocol()));
                }
              });
    } catch (RuntimeException trouble) {
      fail(trouble);
    }
  }

  /** The JDK's engine gets one try at a server that has never agreed to the native one's offer. */
  private void handshakeFailed(Channel socket, Tls.Engine engine, Throwable trouble) {
    if (over
        || engine == Tls.Engine.JDK
        || !Troubles.isRefusedHandshake(trouble)
        || pool.transport.tlsEngine(origin).orElse(null) == Tls.Engine.NATIVE) {
      fail(trouble);
      return;
    }
    fellBack = true;
    socket.close();
    waiting.getFirst().retries++;
    route
        .tls()
        .loadLater(route.http2(), Tls.Engine.JDK)
        .whenComplete(
            (loaded, unloadable) ->
                pool.later(unloadable == null ? () -> lookUp(pool.now()) : () -> fail(trouble)));
  }

  private void handOver(Channel socket, boolean http2) {
    over = true;
    pool.remove(this);
    socket.pipeline().remove(Quiet.class);
    Link link =
        http2
            ? new Http2(pool, socket, origin, route)
            : new Http1(pool, socket, origin, route, forwarded, bare);
    pool.add(link);
    link.install();
    link.start(waiting.getFirst());
    // After a fall-back to HTTP/1.1, waiting together again would let one through at a time.
    waiting.subList(1, waiting.size()).forEach(other -> pool.dispatch(other, http2));
  }

  private void fail(Throwable trouble) {
    if (!over) {
      close();
      Failure failure = Troubles.of(trouble, peer.address());
      waiting.forEach(exchange -> pool.finish(exchange, failure, pool.now()));
    }
  }

  @Override
  public boolean takes(Exchange exchange) {
    return route.http2() && origin.equals(exchange.origin()) && route.equals(exchange.route);
  }

  @Override
  public void start(Exchange exchange) {
    exchange.connection = this;
    waiting.add(exchange);
  }

  @Override
  public void abandon(Exchange exchange) {
    waiting.remove(exchange);
    if (waiting.isEmpty()) {
      close();
    }
  }

  @Override
  public boolean idle() {
    return false;
  }

  @Override
  public boolean fresh() {
    return true;
  }

  @Override
  public void close() {
    over = true;
    pool.remove(this);
    if (channel != null && channel.isRegistered()) {
      channel.close();
    }
  }

  /** Keeps Netty from logging what the futures already report. */
  private static final class Quiet extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
