package dev.proofload.http.loop;

import dev.proofload.http.wire.LoopTransport;
import dev.proofload.spi.Loop;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A Netty event loop that shares its {@link CarrierThread} with its users. Where the JDK does not
 * allow that, the same loop has a platform thread, and users run on the JDK's scheduler.
 *
 * <p>Code on the loop must never call users' code or block.
 */
public final class NettyLoop implements Loop {
  private static final long AWAKE = Long.MIN_VALUE;

  private final ManualIoEventLoop netty =
      new ManualIoEventLoop(
          null, Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()) {
        @Override
        protected boolean canBlock() {
          return !usersWaiting();
        }
      };
  private final LoopTransport transport =
      new LoopTransport(
          netty, Epoll.isAvailable() ? EpollSocketChannel::new : NioSocketChannel::new);
  private final long openedAt = System.nanoTime();
  private volatile long asleepSince = AWAKE;
  private volatile long sleptNanos;
  private final @Nullable CarrierThread carrier =
      CustomSchedulers.available() ? CarrierThread.start(this::wake) : null;

  private NettyLoop() {}

  static NettyLoop start() {
    NettyLoop loop = new NettyLoop();
    Thread thread =
        loop.carrier == null
            ? Thread.ofPlatform().daemon().unstarted(loop::runLoop)
            : loop.carrier.newLoopThread(loop::runLoop);
    thread.setName("proofload-loop");
    loop.netty.setOwningThread(thread);
    thread.start();
    return loop;
  }

  public LoopTransport transport() {
    return transport;
  }

  @Override
  public Thread newThread(Runnable task) {
    return carrier == null ? Loop.super.newThread(task) : carrier.newUserThread(task);
  }

  @Override
  public void parkUntil(long deadline) {
    if (carrier == null || netty.isShuttingDown()) {
      Loop.super.parkUntil(deadline);
      return;
    }
    // The JDK's timer would wake another thread first, which is milliseconds late under load.
    Thread user = Thread.currentThread();
    Future<?> timer =
        netty.schedule(
            () -> LockSupport.unpark(user), deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    LockSupport.park();
    if (!timer.isDone()) {
      timer.cancel(false);
    }
  }

  @Override
  public long stalledNanos() {
    return carrier == null ? 0 : carrier.stalledNanos();
  }

  @Override
  public long busyNanos() {
    long since = asleepSince;
    return (since == AWAKE ? System.nanoTime() : since) - openedAt - sleptNanos;
  }

  @Override
  public Optional<Thread> releaseIfBlocked() {
    return carrier == null ? Optional.empty() : carrier.unstick();
  }

  @Override
  public void close() {
    netty.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    if (carrier != null) {
      carrier.close();
    }
  }

  private boolean usersWaiting() {
    return carrier != null && carrier.usersWaiting();
  }

  private void wake() {
    if (asleepSince != AWAKE) {
      netty.wakeup();
    }
  }

  @SuppressWarnings({"ThreadPriorityCheck", "NonAtomicVolatileUpdate"}) // One thread writes.
  private void runLoop() {
    while (!netty.isTerminated()) {
      if (netty.runNow() == 0 && !usersWaiting()) {
        long since = System.nanoTime();
        asleepSince = since;
        netty.run(0, -1);
        asleepSince = AWAKE;
        sleptNanos += System.nanoTime() - since;
      }
      if (usersWaiting()) {
        Thread.yield();
        // Their requests go out at once, before the loop next polls for replies.
        netty.runNonBlockingTasks(0);
      }
    }
    transport.release();
  }
}
