package dev.proofload.http.wire;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;

/** What all the connections of one loop share. */
public final class Transport {
  public final EventLoop loop;
  final ChannelFactory<? extends Channel> sockets;
  final Buffers buffers = new Buffers();
  final RequestWriter writer = new RequestWriter();

  /** The sockets must be of the kind that the loop can serve. */
  public Transport(EventLoop loop, ChannelFactory<? extends Channel> sockets) {
    this.loop = loop;
    this.sockets = sockets;
  }

  /** Frees its memory, once the loop has ended. */
  public void release() {
    buffers.release();
  }
}
