package com.example.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.spi.ProtocolContext;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java API: one user's connection to a server that answers each line with one line. */
public final class Line implements AutoCloseable {
  private static final Pattern SERVER = Pattern.compile("([\\w.-]+):(\\d{1,5})");
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_REPLY_BYTES = 64 * 1024;

  private final User user;
  private final InetSocketAddress server;
  private volatile Socket socket; // The engine may close it from another thread.
  private InputStream in;

  private Line(User user, InetSocketAddress server) {
    this.user = user;
    this.server = server;
  }

  /** This user's connection to {@code HOST:PORT}. The engine closes it when the user stops. */
  public static Line of(User user, String server) {
    return user.resource(List.of(Line.class, server), () -> new Line(user, address(server)));
  }

  static InetSocketAddress address(String server) {
    Matcher parts = SERVER.matcher(server);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
      throw new BadInput("A line server's address is HOST:PORT, as in localhost:7000.");
    }
    return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  /** Sends a line as a step, and returns the reply. A reply that starts with ERR fails the step. */
  public String send(String step, String request) {
    return send(step, request, reply -> {});
  }

  /** The same, with a check that fails the step if it throws. */
  public String send(String step, String request, Consumer<String> check) {
    return user.call(
        step,
        () -> {
          if (request.contains("\n") || request.contains("\r")) {
            throw new Failure("line break", "A request must be one line.");
          }
          trace("> ", request);
          String reply = exchange(request);
          trace("< ", reply);
          if (reply.startsWith("ERR")) {
            throw new Failure("ERR", reply);
          }
          check.accept(reply);
          return reply;
        });
  }

  private String exchange(String request) {
    try {
      if (socket == null || socket.isClosed()) {
        connect();
      }
      socket.getOutputStream().write((request + "\n").getBytes(UTF_8));
      return readLine();
    } catch (IOException e) {
      close(); // Otherwise a late reply would be taken for the next request's.
      throw new UncheckedIOException(e);
    }
  }

  private void connect() throws IOException {
    socket = new Socket();
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    socket.connect(new InetSocketAddress(server.getHostString(), server.getPort()), TIMEOUT_MILLIS);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Unlike {@code BufferedReader}, this does not accept a reply that was cut short. */
  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0 || line.size() == MAX_REPLY_BYTES) {
        throw new IOException(next < 0 ? "closed before the reply ended" : "reply over 64 KiB");
      }
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  private void trace(String direction, String line) {
    ProtocolContext context = ProtocolContext.of(user);
    if (context.tracing()) {
      context.trace(direction + line);
    }
  }

  @Override
  public void close() {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
