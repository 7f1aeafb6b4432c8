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
final class Connector implements PooledConnection {
  private final ConnectionPool pool;
  private final Origin origin;
  private final Route route;

  /** The server to reach, which is the origin unless the route has another destination for it. */
  private final Origin server;

  /** Where the socket goes: to that server, or to a proxy. */
  private final Origin peer;

  private final boolean forwarded;

  /** Whether {@link Http1ClientConnection} will be the only handler: no TLS, tunnel or stream. */
  private final boolean plainHttp1;

  private final long deadline;
  private final List<HttpExchange> waiting = new ArrayList<>(1);
  private @Nullable Channel channel;
  private @Nullable Throwable firstError;
  private boolean triedJdkTls;
  private boolean finished;

  Connector(ConnectionPool pool, HttpExchange first) {
    this.pool = pool;
    origin = first.origin();
    route = first.route;
    deadline = first.deadline;
    ProxyConfig proxy = route.proxy();
    server = route.destinations().of(origin);
    peer = proxy == null ? server : route.destinations().ofProxy(proxy.origin());
    // A proxy that is handed the whole URL would go to the URL's own host.
    boolean needsTunnel = route.http2() || first.inbox != null || !server.equals(origin);
    forwarded = proxy != null && proxy.forwards(origin, needsTunnel);
    plainHttp1 =
        !origin.tls() && !route.http2() && first.inbox == null && (proxy == null || forwarded);
  }

  void begin(HttpExchange first) {
    start(first);
    lookUp(pool.now());
  }

  private void lookUp(long began) {
    route
        .addresses()
        .resolve(peer.host())
        .whenComplete(
            (addresses, error) ->
                pool.runOnLoop(
                    () -> {
                      if (error == null) {
                        connect(addresses, began);
                      } else {
                        fail(error);
                      }
                    }));
  }

  private void connect(List<InetAddress> addresses, long began) {
    if (finished) {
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
      if (plainHttp1) {
        socket.config().setRecvByteBufAllocator(pool.transport.buffers.readAllocator());
      }
      socket.pipeline().addLast(new CloseOnError());
      pool.transport.loop.register(socket);
      openSocket(socket, new InetSocketAddress(addresses.getFirst(), peer.port()))
          .addListener(
              reached -> {
                if (reached.isSuccess()) {
                  connected(socket, began);
                } else {
                  socket.close();
                  tryNextAddress(addresses, reached.cause(), began);
                }
              });
    } catch (RuntimeException error) {
      tryNextAddress(addresses, error, began);
    }
  }

  private Future<?> openSocket(Channel socket, InetSocketAddress address) {
    ProxyConfig proxy = route.proxy();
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

  private void tryNextAddress(List<InetAddress> addresses, Throwable error, long began) {
    if (finished) {
      return;
    }
    route.addresses().markFailed(peer.host(), addresses.getFirst());
    // A missing address family looks like a lack of ports, so any other cause is the better one.
    if (firstError == null
        || NetworkErrors.generatorFault(NetworkErrors.toFailure(firstError, "")).isPresent()) {
      firstError = error;
    }
    if (addresses.size() > 1) {
      connect(addresses.subList(1, addresses.size()), began);
    } else {
      fail(firstError);
    }
  }

  private void connected(Channel socket, long began) {
    if (finished) {
      return;
    }
    long now = pool.now();
    waiting.getFirst().connectNanos = now - began;
    if (!origin.tls()) {
      handOver(socket, route.http2());
      return;
    }
    try {
      TlsConfig.Engine engine =
          triedJdkTls
              ? TlsConfig.Engine.JDK
              : pool.transport.tlsEngine(origin).orElse(TlsConfig.Engine.NATIVE);
      SslHandler tls = route.tls().handler(socket.alloc(), origin, route.http2(), engine);
      socket.pipeline().addBefore(socket.pipeline().context(CloseOnError.class).name(), null, tls);
      tls.handshakeFuture()
          .addListener(
              handshake -> {
                if (!handshake.isSuccess()) {
                  handshakeFailed(socket, engine, handshake.cause());
                } else if (!finished) {
                  pool.transport.recordTlsEngine(origin, engine);
                  waiting.getFirst().tlsNanos = pool.now() - now;
                  handOver(socket, "h2".equals(tls.applicationProtocol()));
                }
              });
    } catch (RuntimeException error) {
      fail(error);
    }
  }

  /** The JDK's engine gets one try at a server that has never agreed to the native one's offer. */
  private void handshakeFailed(Channel socket, TlsConfig.Engine engine, Throwable error) {
    if (finished
        || engine == TlsConfig.Engine.JDK
        || !NetworkErrors.isRefusedHandshake(error)
        || pool.transport.tlsEngine(origin).orElse(null) == TlsConfig.Engine.NATIVE) {
      fail(error);
      return;
    }
    triedJdkTls = true;
    socket.close();
    waiting.getFirst().retries++;
    route
        .tls()
        .loadLater(route.http2(), TlsConfig.Engine.JDK)
        .whenComplete(
            (loaded, unloadable) ->
                pool.runOnLoop(unloadable == null ? () -> lookUp(pool.now()) : () -> fail(error)));
  }

  private void handOver(Channel socket, boolean http2) {
    finished = true;
    pool.remove(this);
    socket.pipeline().remove(CloseOnError.class);
    OpenConnection link =
        http2
            ? new Http2ClientConnection(pool, socket, origin, route)
            : new Http1ClientConnection(pool, socket, origin, route, forwarded, plainHttp1);
    pool.add(link);
    link.installHandlers();
    link.start(waiting.getFirst());
    // After a fall-back to HTTP/1.1, waiting together again would let one through at a time.
    waiting.subList(1, waiting.size()).forEach(other -> pool.dispatch(other, http2));
  }

  private void fail(Throwable error) {
    if (!finished) {
      close();
      Failure failure = NetworkErrors.toFailure(error, peer.address());
      waiting.forEach(exchange -> pool.finish(exchange, failure, pool.now()));
    }
  }

  @Override
  public boolean accepts(HttpExchange exchange) {
    return route.http2() && origin.equals(exchange.origin()) && route.equals(exchange.route);
  }

  @Override
  public void start(HttpExchange exchange) {
    exchange.connection = this;
    waiting.add(exchange);
  }

  @Override
  public void abandon(HttpExchange exchange) {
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
    finished = true;
    pool.remove(this);
    if (channel != null && channel.isRegistered()) {
      channel.close();
    }
  }

  /** Keeps Netty from logging what the futures already report. */
  private static final class CloseOnError extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
