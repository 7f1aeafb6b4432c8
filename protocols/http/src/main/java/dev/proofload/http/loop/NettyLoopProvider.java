package dev.proofload.http.loop;

import dev.proofload.spi.Loop;
import io.netty.util.ResourceLeakDetector;

/** Gives the engine Netty's event loops. */
public final class NettyLoopProvider implements Loop.Provider {
  static {
    // Without this, epoll rounds each wait up to a millisecond, and paced users start late.
    System.getProperties().putIfAbsent("io.netty.channel.epoll.epollWaitThreshold", "0");
    // Netty's leak detection takes a stack trace for one buffer in 128.
    if (System.getProperty("io.netty.leakDetection.level") == null) {
      ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
    }
  }

  @Override
  public Loop open() {
    return NettyLoop.start();
  }
}
