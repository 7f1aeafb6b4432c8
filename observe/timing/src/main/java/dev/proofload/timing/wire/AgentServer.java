package dev.proofload.timing.wire;

import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.CallRecorder;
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
public final class AgentServer implements AutoCloseable {
  private static final int MAX_CLIENTS = 32;
  private static final int POLL_MS = 1_000;

  private final CallRecorder recorder;
  private final AgentOptions options;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

  /** The connections that have not authenticated yet, oldest first. */
  private final Queue<Socket> unauthenticated = new ConcurrentLinkedQueue<>();

  private volatile @Nullable ServerSocket server;
  private volatile boolean closed;

  public AgentServer(CallRecorder recorder, AgentOptions options) {
    this.recorder = recorder;
    this.options = options;
  }

  /**
   * Starts, and returns an error if it cannot listen yet. It keeps trying, since a port is often
   * taken only briefly.
   */
  public Optional<String> start() {
    Optional<String> error = bind();
    startDaemon("proofload-agent", this::run);
    return error;
  }

  /** Whether it is listening with these options' address and token. */
  public boolean listensAs(AgentOptions wanted) {
    return server != null
        && options.address().equals(wanted.address())
        && options.token().equals(wanted.token());
  }

  @Override
  public synchronized void close() {
    closed = true;
    closeQuietly(server);
    clients.forEach(AgentServer::closeQuietly);
  }

  private synchronized Optional<String> bind() {
    ServerSocket socket = null;
    try {
      if (!closed) {
        socket = new ServerSocket();
        socket.setSoTimeout(POLL_MS);
        socket.bind(options.address());
        server = socket;
      }
      return Optional.empty();
    } catch (IOException e) {
      closeQuietly(socket);
      return Optional.of(
          "Cannot listen on %s: %s. It keeps trying; port=… picks another port."
              .formatted(options.hostAndPort(), e.getMessage()));
    }
  }

  private void run() {
    while (!closed) {
      try {
        recorder.collect(); // Keeps unread calls from piling up.
        ServerSocket socket = server;
        if (socket != null) {
          accept(socket.accept());
        } else if (bind().isPresent()) {
          pause();
        }
      } catch (SocketTimeoutException e) {
        // No client connected before the timeout.
      } catch (IOException | OutOfMemoryError e) {
        pause(); // File descriptors or memory have run out, which may be temporary.
      }
    }
  }

  private void accept(Socket socket) {
    if (clients.size() >= MAX_CLIENTS) {
      // Silent connections must not lock out a client that knows the token.
      Socket oldest = unauthenticated.poll();
      if (oldest == null) {
        closeQuietly(socket);
        return;
      }
      clients.remove(oldest);
      closeQuietly(oldest);
    }
    clients.add(socket);
    unauthenticated.add(socket);
    startDaemon("proofload-agent-client", () -> serve(socket));
  }

  private void serve(Socket socket) {
    try (socket) {
      AgentSession session = new AgentSession(recorder, socket);
      if (session.authenticate(options.token()) && unauthenticated.remove(socket) && !closed) {
        session.serve();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // The client sees the connection end. The application's log is no place for it.
    } finally {
      unauthenticated.remove(socket);
      clients.remove(socket);
    }
  }

  private static void pause() {
    Thread.interrupted(); // Some applications interrupt every thread.
    LockSupport.parkNanos(POLL_MS * 1_000_000L);
  }

  private static void startDaemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
  }

  private static void closeQuietly(@Nullable Closeable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }
}
