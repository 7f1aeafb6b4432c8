package dev.proofload.http.loop;

import dev.proofload.spi.Loop;

/** Gives the engine Netty's event loops. */
public final class NettyLoops implements Loop.Provider {
  static {
    // Without this, epoll rounds each wait up to a millisecond, and paced users start late.
    System.getProperties().putIfAbsent("io.netty.channel.epoll.epollWaitThreshold", "0");
  }

  @Override
  public Loop open() {
    return NettyLoop.start();
  }
}
