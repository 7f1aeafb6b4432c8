package dev.proofload.http.wire;

import dev.proofload.http.message.Origin;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What all the connections of one loop share. */
public final class Transport {
  private static final int MOST_SERVERS = 4096;

  public final EventLoop loop;
  final ChannelFactory<? extends Channel> sockets;
  final Buffers buffers = new Buffers();
  final RequestWriter writer = new RequestWriter();
  private final Map<Origin, IdleTimeout> idleTimeouts = new HashMap<>();

  /** For each server, the one connection that is left idle to see how long it lasts. */
  private final Map<Origin, Channel> leftIdle = new HashMap<>();

  private final Map<Origin, Tls.Engine> tlsEngines = new HashMap<>();

  /** The sockets must be of the kind that the loop can serve. */
  public Transport(EventLoop loop, ChannelFactory<? extends Channel> sockets) {
    this.loop = loop;
    this.sockets = sockets;
  }

  IdleTimeout idleTimeout(Origin server) {
    if (idleTimeouts.size() > MOST_SERVERS) {
      idleTimeouts.clear();
      leftIdle.clear();
    }
    return idleTimeouts.computeIfAbsent(server, unknown -> new IdleTimeout());
  }

  /** Whether this is the connection to leave idle, which it becomes if no other is. */
  boolean leavesIdle(Origin server, Channel channel) {
    return leftIdle
        .merge(server, channel, (old, next) -> old.isOpen() ? old : next)
        .equals(channel);
  }

  void reusing(Origin server, Channel channel) {
    leftIdle.remove(server, channel);
  }

  /** The engine that has worked with a server, if one has. */
  Optional<Tls.Engine> tlsEngine(Origin server) {
    return Optional.ofNullable(tlsEngines.get(server));
  }

  void shookHands(Origin server, Tls.Engine engine) {
    if (tlsEngines.size() > MOST_SERVERS) {
      tlsEngines.clear();
    }
    tlsEngines.put(server, engine);
  }

  /** Frees its memory, once the loop has ended. */
  public void release() {
    buffers.release();
  }
}
