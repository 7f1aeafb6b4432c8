package dev.proofload.importers.proxy;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Hosts;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A proxy on loopback that records the traffic through it. */
public final class RecordingProxy implements AutoCloseable {
  /** How clients reach their server through it. */
  public sealed interface Mode {
    /** A forward proxy: clients name any server, and must trust the authority for HTTPS. */
    record Forward(CertificateAuthority authority) implements Mode {}

    /** A reverse proxy: clients connect to it as if it were this one server. */
    record Reverse(Origin server) implements Mode {}
  }

  final Mode mode;
  final UpstreamConnector upstream;
  private final Consumer<String> log;
  private final ServerSocket listener;
  private final Recording recording;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<String> printedWarnings = ConcurrentHashMap.newKeySet();
  private boolean stopped;

  private RecordingProxy(
      ServerSocket listener, Mode mode, UpstreamConnector upstream, Consumer<String> log) {
    this.listener = listener;
    this.mode = mode;
    this.upstream = upstream;
    this.log = log;
    recording = new Recording("the recording", true);
    upstream.cacert.ifPresent(
        file ->
            recording.option(
                "cacert", new Payload.FileReference(file.toAbsolutePath().toString())));
    if (upstream.insecure) {
      recording.option("insecure", true);
    }
  }

  /**
   * Listens on a port of 127.0.0.1, or on a free one for 0.
   *
   * @param log gets a line for each exchange and each distinct warning
   */
  public static RecordingProxy start(
      int port, Mode mode, UpstreamConnector upstream, Consumer<String> log) {
    ServerSocket listener;
    try {
      listener = new ServerSocket(port, 256, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInput(
          "Cannot listen on port %s: %s. Give another --port.".formatted(port, e.getMessage()), e);
    }
    RecordingProxy recorder = new RecordingProxy(listener, mode, upstream, log);
    Thread.startVirtualThread(recorder::accept);
    return recorder;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** As in {@code http://127.0.0.1:8888}. */
  public String url() {
    return "http://127.0.0.1:" + port();
  }

  /** Closes all connections. The recording stays valid until this proxy is closed. */
  public synchronized Recording stop() {
    stopped = true;
    closeQuietly(listener);
    sockets.forEach(this::release);
    return recording;
  }

  @Override
  public void close() {
    stop().close();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = track(listener.accept());
        Thread.startVirtualThread(() -> new ProxyConnection(this, client).serve());
      } catch (IOException e) {
        if (!listener.isClosed()) {
          warn(
              "The proxy takes no more connections: "
                  + e.getMessage()
                  + ". Ctrl-C writes the plan.");
          return;
        }
      }
    }
  }

  /** Registers a socket to be closed when the recording stops. */
  synchronized Socket track(Socket socket) {
    sockets.add(socket);
    if (stopped) {
      release(socket);
    }
    return socket;
  }

  void release(Socket socket) {
    sockets.remove(socket);
    closeQuietly(socket);
  }

  synchronized void record(RecordedExchange exchange, Optional<String> body) {
    if (stopped) {
      return;
    }
    var request = exchange.request();
    var reply = exchange.response();
    try {
      var whole =
          new RecordedExchange.Response(
              reply.status(), reply.headers(), recording.storeBody(body.orElse("")), false);
      recording.add(new RecordedExchange(exchange.started(), exchange.ended(), request, whole));
      log.accept(
          Text.plain(
              "%s %s %s"
                  .formatted(reply.status(), request.method(), Hosts.maskedUrl(request.url()))));
    } catch (BadInput full) {
      String warning = "Later requests were not recorded. " + full.getMessage();
      recording.note(warning);
      warn(warning);
    }
  }

  /** Logs each warning once, since browsers retry. */
  void warn(String sentence) {
    if (!listener.isClosed() && printedWarnings.add(sentence)) {
      log.accept(Text.plain(sentence));
    }
  }

  private static void closeQuietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception alreadyBroken) {
      // There is nothing more to do with it either way.
    }
  }
}
