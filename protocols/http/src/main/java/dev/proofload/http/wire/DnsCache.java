package dev.proofload.http.wire;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Finds a name's addresses off the loop, and spreads new connections over them. Thread-safe. */
public final class DnsCache {
  /** Looks a name up, and may block. */
  @FunctionalInterface
  public interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  static final DnsCache SYSTEM = new DnsCache(InetAddress::getAllByName, System::nanoTime);

  /** Short, since the JDK caches answers too. It saves a thread hop for each connection. */
  private static final long TTL_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long FAILURE_PENALTY_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final int MAX_NAMES = 4096;
  private static final Executor LOOKUPS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("proofload-dns").factory());

  private record HostEntry(
      CompletableFuture<List<InetAddress>> addresses,
      long resolvedAt,
      AtomicInteger nextIndex,
      Map<InetAddress, Long> failed) {}

  private final Resolver resolver;
  private final LongSupplier clock;
  private final Map<String, HostEntry> names = new ConcurrentHashMap<>();

  public DnsCache(Resolver resolver, LongSupplier clock) {
    this.resolver = resolver;
    this.clock = clock;
  }

  /** The addresses to try in order, of a name or of literal addresses with commas between. */
  CompletableFuture<List<InetAddress>> resolve(String host) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    if (literal != null) {
      return CompletableFuture.completedFuture(List.of(literal));
    }
    if (names.size() > MAX_NAMES) {
      names.clear();
    }
    long now = clock.getAsLong();
    HostEntry name =
        names.compute(
            host,
            (same, old) -> {
              if (old == null) {
                return new HostEntry(
                    lookUp(host), now, new AtomicInteger(), new ConcurrentHashMap<>());
              }
              return old.addresses.isDone() && now - old.resolvedAt > TTL_NANOS
                  ? new HostEntry(lookUp(host), now, old.nextIndex, old.failed)
                  : old;
            });
    return name.addresses.thenApply(all -> order(all, name, now));
  }

  /** Puts an address last for a while. */
  void markFailed(String host, InetAddress address) {
    HostEntry name = names.get(host);
    if (name != null) {
      name.failed.put(address, clock.getAsLong());
    }
  }

  private CompletableFuture<List<InetAddress>> lookUp(String host) {
    if (host.contains(",")) {
      return CompletableFuture.completedFuture(
          Stream.of(host.split(",")).map(NetUtil::createInetAddressFromIpAddressString).toList());
    }
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return List.of(resolver.resolve(host));
          } catch (UnknownHostException e) {
            throw new CompletionException(e);
          }
        },
        LOOKUPS);
  }

  /** Takes turns within the first family. The other is a fall-back, as it often has no route. */
  private static List<InetAddress> order(List<InetAddress> all, HostEntry name, long now) {
    name.failed.values().removeIf(since -> now - since > FAILURE_PENALTY_NANOS);
    List<InetAddress> order = new ArrayList<>();
    List<InetAddress> spare = new ArrayList<>();
    for (InetAddress address : all) {
      boolean usual = address.getClass() == all.getFirst().getClass();
      (usual && !name.failed.containsKey(address) ? order : spare).add(address);
    }
    Collections.rotate(order, -(name.nextIndex.getAndIncrement() & Integer.MAX_VALUE));
    Map<InetAddress, Long> failed = Map.copyOf(name.failed);
    spare.sort(Comparator.comparing(failed::containsKey));
    order.addAll(spare);
    return order;
  }
}
