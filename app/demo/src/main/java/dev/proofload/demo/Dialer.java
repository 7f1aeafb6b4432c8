package dev.proofload.demo;

import dev.proofload.BadInput;
import dev.proofload.demo.dialer.Customers;
import dev.proofload.demo.dialer.OperatorBoard;
import dev.proofload.demo.dialer.Switchboard;
import dev.proofload.timing.Timing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A predictive dialer on loopback: it rings customers, and hands those who answer to operators. Its
 * services are timed by the proxy, as an application's would be. Minutes pass in a second here.
 */
public final class Dialer implements AutoCloseable {
  /** Release 1.1 is slower: it has lost the database index for finding a customer. */
  public static final List<String> RELEASES = List.of("1.0", "1.1");

  /** A JVM has one timing proxy, which reads its options once. */
  private static final String AGENT = listenOnFreePort();

  private final OperatorBoard board =
      Timing.wrap(OperatorBoard.class, new OperatorBoard.InMemory());
  private final Customers customers;
  private final Switchboard switchboard;
  private final DemoServer server;

  private Dialer(int port, Duration lookup) {
    customers = Timing.wrap(Customers.class, Customers.withLookupTime(lookup));
    switchboard = new Switchboard(board, customers);
    server = new DemoServer(port, this::handle);
  }

  /** Starts on a port, or on a free one for 0. */
  public static Dialer start(int port, String release) {
    if (!RELEASES.contains(release)) {
      throw new BadInput("The dialer has no release '%s'. Give 1.0 or 1.1.".formatted(release));
    }
    Dialer dialer = new Dialer(port, Duration.ofMillis(release.equals("1.0") ? 3 : 40));
    dialer.switchboard.start();
    return dialer;
  }

  public String url() {
    return server.url();
  }

  /** Where its method timings are, for {@code --probe}. */
  public String agent() {
    return AGENT;
  }

  @Override
  public void close() {
    server.close();
    switchboard.close();
  }

  private DemoResponse handle(DemoRequest request) {
    String operator = request.id();
    switch (request.route()) {
      case "POST /operators/{id}/login" -> board.logIn(operator);
      case "POST /operators/{id}/logout" -> board.logOut(operator);
      case "POST /operators/{id}/ready" -> board.setReady(operator);
      case "GET /operators/{id}/line" -> {
        return board
            .lineOf(operator)
            .map(line -> DemoResponse.json(200, Map.of("customer", line.customer())))
            .orElseGet(() -> new DemoResponse(204, Map.of(), ""));
      }
      case "POST /operators/{id}/result" -> {
        board
            .lineOf(operator)
            .ifPresent(line -> customers.saveResult(line.number(), request.body()));
        Switchboard.CallCounts counts = switchboard.takeCounts();
        return DemoResponse.json(200, Map.of("calls", counts.calls(), "missed", counts.missed()));
      }
      default -> {
        return DemoResponse.error(404, "no such page");
      }
    }
    return DemoResponse.json(200, Map.of());
  }

  private static String listenOnFreePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      System.setProperty("proofload.timing", "port=" + free.getLocalPort());
      return "agent://127.0.0.1:" + free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
