package dev.proofload.timing.wire;

import dev.proofload.timing.Options;
import dev.proofload.timing.recorder.Recorder;
import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Serves a recorder's clients on daemon threads, so that it never keeps a JVM alive. */
public final class Listener implements AutoCloseable {
  private static final int MOST_CLIENTS = 32;
  private static final int ROUND_MS = 1_000;

  private final Recorder recorder;
  private final Options options;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

  /** Those who have not been admitted yet, oldest first. */
  private final Queue<Socket> strangers = new ConcurrentLinkedQueue<>();

  private volatile @Nullable ServerSocket server;
  private volatile boolean closed;

  public Listener(Recorder recorder, Options options) {
    this.recorder = recorder;
    this.options = options;
  }

  /**
   * Starts, and says why if it cannot listen yet. It keeps trying: a port is often taken briefly.
   */
  public Optional<String> start() {
    Optional<String> trouble = bind();
    daemon("proofload-agent", this::run);
    return trouble;
  }

  /** Whether it listens just as these options ask. */
  public boolean serves(Options wanted) {
    return server != null
        && options.address().equals(wanted.address())
        && options.token().equals(wanted.token());
  }

  @Override
  public synchronized void close() {
    closed = true;
    shut(server);
    clients.forEach(Listener::shut);
  }

  private synchronized Optional<String> bind() {
    ServerSocket socket = null;
    try {
      if (!closed) {
        socket = new ServerSocket();
        socket.setSoTimeout(ROUND_MS);
        socket.bind(options.address());
        server = socket;
      }
      return Optional.empty();
    } catch (IOException e) {
      shut(socket);
      return Optional.of(
          "Cannot listen on %s: %s. It keeps trying; port=… picks another port."
              .formatted(options.where(), e.getMessage()));
    }
  }

  private void run() {
    while (!closed) {
      try {
        recorder.collect(); // What nobody reads must not pile up.
        ServerSocket socket = server;
        if (socket != null) {
          welcome(socket.accept());
        } else if (bind().isPresent()) {
          rest();
        }
      } catch (SocketTimeoutException e) {
        // Nobody came in this round.
      } catch (IOException | OutOfMemoryError e) {
        rest(); // Descriptors or memory have run out, which may pass.
      }
    }
  }

  private void welcome(Socket socket) {
    if (clients.size() >= MOST_CLIENTS) {
      // Silent connections must not lock out a client that knows the token.
      Socket stranger = strangers.poll();
      if (stranger == null) {
        shut(socket);
        return;
      }
      clients.remove(stranger);
      shut(stranger);
    }
    clients.add(socket);
    strangers.add(socket);
    daemon("proofload-agent-client", () -> serve(socket));
  }

  private void serve(Socket socket) {
    try (socket) {
      Session session = new Session(recorder, socket);
      if (session.admit(options.token()) && strangers.remove(socket) && !closed) {
        session.serve();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // The client sees the connection end. The application's log is no place for it.
    } finally {
      strangers.remove(socket);
      clients.remove(socket);
    }
  }

  private static void rest() {
    Thread.interrupted(); // Some applications interrupt every thread.
    LockSupport.parkNanos(ROUND_MS * 1_000_000L);
  }

  private static void daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
  }

  private static void shut(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }
}
