package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javax.cache.configuration.Factory;
import javax.net.ssl.SSLContext;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.Ignition;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.cluster.ClusterState;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.events.DiscoveryEvent;
import org.apache.ignite.events.EventType;
import org.apache.ignite.failure.NoOpFailureHandler;
import org.apache.ignite.lang.IgniteCallable;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.logger.java.JavaLogger;
import org.apache.ignite.plugin.segmentation.SegmentationPolicy;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/** This process's membership of a cluster. No other class uses Ignite. */
final class IgniteGrid implements AutoCloseable {
  private static final String TOPIC = "proofload";
  private static final String VERSION = "proofload.version";
  private static final String PORT = "proofload.port";
  private static final long JOIN_TIMEOUT_MILLIS = 60_000;

  /** Long, because each time it expires, Ignite spins until the current message is handled. */
  private static final long ORDER_TIMEOUT_MILLIS = 3_600_000;

  private static final List<String> JDK_PACKAGES =
      List.of(
          "java.base/java.io",
          "java.base/java.lang.invoke",
          "java.base/java.math",
          "java.base/java.net",
          "java.base/java.nio",
          "java.base/java.time",
          "java.base/java.util",
          "java.base/java.util.concurrent",
          "java.base/java.util.concurrent.atomic",
          "java.base/java.util.concurrent.locks",
          "java.base/jdk.internal.access",
          "java.base/jdk.internal.loader",
          "java.base/jdk.internal.misc",
          "java.base/sun.nio.ch",
          "java.base/sun.reflect.generics.reflectiveObjects",
          "java.base/sun.util.calendar",
          "java.management/com.sun.jmx.mbeanserver",
          "java.sql/java.sql",
          "jdk.management/com.sun.management.internal");

  /** A node of the cluster. */
  record Peer(UUID id, String version, List<NodeAddress> addresses) {
    boolean isAt(NodeAddress address) {
      InetSocketAddress wanted = address.resolve();
      return addresses.stream().map(NodeAddress::resolve).anyMatch(wanted::equals);
    }
  }

  private final Ignite ignite;
  private volatile boolean cutOff;

  private IgniteGrid(IgniteConfiguration configuration) {
    try {
      ignite = Ignition.start(configuration);
    } catch (IgniteException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new BadInput(
          "Cannot join the nodes: %s. Check that each machine reaches the others, on the port and on the next."
              .formatted(Text.shorten(Text.plain(String.valueOf(cause.getMessage())), 300)),
          e);
    }
    onDeparture(id -> cutOff |= id.equals(id()));
  }

  /** Serves on a port and the next. It starts a cluster if none of the others answers. */
  static IgniteGrid node(
      ClusterKeys keys, NodeAddress listen, List<NodeAddress> others, String version, Path work) {
    InetAddress host = listen.resolve().getAddress();
    List<NodeAddress> all = new ArrayList<>(others);
    all.add(host.isAnyLocalAddress() ? new NodeAddress("127.0.0.1", listen.port()) : listen);
    IgniteConfiguration configuration = configuration(keys, host, work);
    return new IgniteGrid(
        configuration
            .setUserAttributes(Map.of(VERSION, version, PORT, listen.port()))
            .setDiscoverySpi(discovery(all).setLocalPort(listen.port()).setLocalPortRange(0))
            .setCommunicationSpi(communication(listen.port() + 1)));
  }

  /** Opens no port: nodes answer on the connections that it makes. */
  static IgniteGrid coordinator(
      ClusterKeys keys, InetAddress from, List<NodeAddress> nodes, Path work) {
    IgniteConfiguration configuration = configuration(keys, from, work);
    TcpDiscoverySpi discovery = discovery(nodes);
    discovery.setClientReconnectDisabled(true);
    TcpCommunicationSpi communication = communication(-1);
    communication.setForceClientToServerConnections(true);
    return new IgniteGrid(
        configuration
            .setClientMode(true)
            .setDiscoverySpi(discovery)
            .setCommunicationSpi(communication));
  }

  /** Enables only membership, messages and calls: no cache, no other port and no update check. */
  private static IgniteConfiguration configuration(ClusterKeys keys, InetAddress host, Path work) {
    openJdk();
    Map.of(
            "IGNITE_UPDATE_NOTIFIER", "false",
            "IGNITE_NO_SHUTDOWN_HOOK", "true",
            "IGNITE_MBEANS_DISABLED", "true",
            "IGNITE_QUIET", "false",
            "IGNITE_NO_ASCII", "true",
            "IGNITE_PERFORMANCE_SUGGESTIONS_DISABLED", "true",
            "IGNITE_JVM_PAUSE_DETECTOR_DISABLED", "true",
            "IGNITE_LOCAL_HOST", host.getHostAddress())
        .forEach(System::setProperty);
    SSLContext tls = keys.tls();
    Factory<SSLContext> always = () -> tls;
    return new IgniteConfiguration()
        .setIgniteInstanceName("proofload-" + UUID.randomUUID())
        .setGridLogger(
            Boolean.getBoolean("proofload.ignite.log") ? new JavaLogger() : new NullLogger())
        .setWorkDirectory(work.toAbsolutePath().toString())
        .setLocalHost(host.getHostAddress())
        .setSslContextFactory(always)
        .setConnectorConfiguration(null)
        .setClientConnectorConfiguration(null)
        .setClusterStateOnStart(ClusterState.INACTIVE)
        // By default, every member is told the whole environment of every other.
        .setIncludeProperties()
        .setMetricsLogFrequency(0)
        .setClientFailureDetectionTimeout(20_000)
        .setSegmentationPolicy(SegmentationPolicy.NOOP)
        .setFailureHandler(new NoOpFailureHandler())
        .setStripedPoolSize(2)
        .setPublicThreadPoolSize(Math.max(4, Runtime.getRuntime().availableProcessors()));
  }

  private static TcpDiscoverySpi discovery(List<NodeAddress> addresses) {
    return new TcpDiscoverySpi()
        .setIpFinder(
            new TcpDiscoveryVmIpFinder()
                .setAddresses(addresses.stream().map(NodeAddress::toString).toList()))
        .setJoinTimeout(JOIN_TIMEOUT_MILLIS);
  }

  private static TcpCommunicationSpi communication(int port) {
    TcpCommunicationSpi communication = new TcpCommunicationSpi();
    communication.setLocalPort(port).setLocalPortRange(0).setSelectorsCount(2);
    return communication;
  }

  /**
   * Does what {@code --add-opens} would, through the one package that the launcher opens. So no
   * local run, and no scenario on a node, pays for Ignite's needs.
   */
  private static void openJdk() {
    try {
      Method open = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
      open.setAccessible(true);
      for (String jdkPackage : JDK_PACKAGES) {
        String[] parts = jdkPackage.split("/", 2);
        open.invoke(ModuleLayer.boot().findModule(parts[0]).orElseThrow(), parts[1]);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Java does not let Ignite in", e);
    }
  }

  UUID id() {
    return ignite.cluster().localNode().id();
  }

  /** Whether the other members have dropped this one. It can then only be closed. */
  boolean cutOff() {
    return cutOff;
  }

  /** The nodes, this one included, and no coordinator. */
  List<Peer> peers() {
    return ignite.cluster().forServers().nodes().stream().map(IgniteGrid::peer).toList();
  }

  private static Peer peer(ClusterNode node) {
    int port = Objects.requireNonNull(node.<Integer>attribute(PORT));
    return new Peer(
        node.id(),
        Objects.requireNonNull(node.<String>attribute(VERSION)),
        node.addresses().stream().map(host -> new NodeAddress(host, port)).toList());
  }

  /** Reports each member that leaves or fails, including this one if it is dropped. */
  void onDeparture(Consumer<UUID> listener) {
    ignite
        .events()
        .localListen(
            event -> {
              listener.accept(((DiscoveryEvent) event).eventNode().id());
              return true;
            },
            EventType.EVT_NODE_LEFT,
            EventType.EVT_NODE_FAILED,
            EventType.EVT_NODE_SEGMENTED);
  }

  /** It may block while a connection is made, and throws if none can be. */
  void send(UUID to, byte[] message) {
    ignite
        .message(ignite.cluster().forNodeId(to))
        .sendOrdered(TOPIC, message, ORDER_TIMEOUT_MILLIS);
  }

  void onMessage(BiConsumer<UUID, byte[]> listener) {
    ignite
        .message()
        .localListen(
            TOPIC,
            (from, message) -> {
              listener.accept(from, (byte[]) message);
              return true;
            });
  }

  /** Sends a request to a node, and waits for the reply. */
  byte[] call(UUID node, byte[] request, long timeoutMillis) {
    return ignite
        .compute(ignite.cluster().forNodeId(node))
        .withNoFailover()
        .withTimeout(timeoutMillis)
        .call(new Call(id(), request));
  }

  void onCall(BiFunction<UUID, byte[], byte[]> handler) {
    ignite.cluster().nodeLocalMap().put(TOPIC, handler);
  }

  private static final class Call implements IgniteCallable<byte[]> {
    private static final long serialVersionUID = 1;

    private final UUID from;
    private final byte[] request;

    Call(UUID from, byte[] request) {
      this.from = from;
      this.request = request;
    }

    @Override
    public byte[] call() {
      var handlers =
          Ignition.localIgnite().cluster().<String, BiFunction<UUID, byte[], byte[]>>nodeLocalMap();
      var handler = handlers.get(TOPIC);
      return handler == null
          ? ClusterProtocol.write(
              ClusterProtocol.Reply.refuse("is still starting. Run again in a moment"))
          : handler.apply(from, request);
    }
  }

  @Override
  public void close() {
    Ignition.stop(ignite.name(), true);
  }
}
