package dev.proofload.http.loop;

import dev.proofload.spi.Loop;

/** Gives the engine Netty's event loops. */
public final class NettyLoops implements Loop.Provider {
  static {
    // Without this, epoll rounds each wait up to a millisecond, and paced users start late.
    System.getProperties().putIfAbsent("io.netty.channel.epoll.epollWaitThreshold", "0");
    // Netty's search for its own leaks takes a stack trace for one buffer in 128.
    System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
  }

  @Override
  public Loop open() {
    return NettyLoop.start();
  }
}
