package dev.proofload.http.wire;

import dev.proofload.http.message.Origin;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What all the connections of one loop share. */
public final class LoopTransport {
  private static final int MAX_SERVERS = 4096;

  public final EventLoop loop;
  final ChannelFactory<? extends Channel> sockets;
  final LoopBuffers buffers = new LoopBuffers();
  final Http1RequestWriter writer = new Http1RequestWriter();
  private final Map<Origin, IdleTimeoutEstimate> idleTimeouts = new HashMap<>();

  /** For each server, the one connection that is left idle to see how long it lasts. */
  private final Map<Origin, Channel> idleProbes = new HashMap<>();

  private final Map<Origin, TlsConfig.Engine> tlsEngines = new HashMap<>();

  /** The sockets must be of the kind that the loop can serve. */
  public LoopTransport(EventLoop loop, ChannelFactory<? extends Channel> sockets) {
    this.loop = loop;
    this.sockets = sockets;
  }

  IdleTimeoutEstimate idleTimeout(Origin server) {
    if (idleTimeouts.size() > MAX_SERVERS) {
      idleTimeouts.clear();
      idleProbes.clear();
    }
    return idleTimeouts.computeIfAbsent(server, unknown -> new IdleTimeoutEstimate());
  }

  /** Whether this is the connection to leave idle, which it becomes if no other is. */
  boolean keepAsIdleProbe(Origin server, Channel channel) {
    return idleProbes
        .merge(server, channel, (old, next) -> old.isOpen() ? old : next)
        .equals(channel);
  }

  void releaseIdleProbe(Origin server, Channel channel) {
    idleProbes.remove(server, channel);
  }

  /** The engine that has worked with a server, if one has. */
  Optional<TlsConfig.Engine> tlsEngine(Origin server) {
    return Optional.ofNullable(tlsEngines.get(server));
  }

  void recordTlsEngine(Origin server, TlsConfig.Engine engine) {
    if (tlsEngines.size() > MAX_SERVERS) {
      tlsEngines.clear();
    }
    tlsEngines.put(server, engine);
  }

  /** Frees its memory, once the loop has ended. */
  public void release() {
    buffers.release();
  }
}
