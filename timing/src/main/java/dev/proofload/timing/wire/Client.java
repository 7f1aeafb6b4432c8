package dev.proofload.timing.wire;

import dev.proofload.timing.Options;
import dev.proofload.timing.recorder.Catalog.Service;
import dev.proofload.timing.recorder.Glob;
import dev.proofload.timing.recorder.Reader.Row;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.List;
import java.util.stream.LongStream;

/** A connection to an agent or a timing proxy. Not thread-safe, but for {@link #close}. */
public final class Client implements Closeable {
  private static final int CONNECT_MS = 5_000;

  /** Longer than a target stands still for a collection. */
  private static final int REPLY_MS = 120_000;

  private final Socket socket;
  private final Wire wire;
  private long ahead;
  private long changes;
  private boolean switched;

  private Client(Socket socket) throws IOException {
    this.socket = socket;
    wire = new Wire(socket);
  }

  /** Connects. The token may be empty. A {@link ProtocolException} says why one was turned away. */
  public static Client connect(InetSocketAddress address, String token) throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(address, CONNECT_MS);
      socket.setSoTimeout(CONNECT_MS);
      Client client = new Client(socket);
      client.introduce(token);
      socket.setSoTimeout(REPLY_MS);
      return client;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The services with a method that matches. */
  public List<Service> services(Glob pattern) throws IOException {
    wire.out.write(Wire.SERVICES);
    wire.out.writeUTF(pattern.text());
    wire.out.flush();
    return wire.readServices();
  }

  /** Switches the methods that match, and returns their services. */
  public List<Service> turn(Glob pattern, boolean on) throws IOException {
    wire.out.write(Wire.SWITCH);
    wire.out.writeUTF(pattern.text());
    wire.out.writeBoolean(on);
    wire.out.flush();
    return wire.readServices();
  }

  /** From now on, the agent keeps for this client each call that begins. */
  public void open() throws IOException {
    // The agent read its clock before its reply came. So the greatest difference is the nearest,
    // and an edge that is moved by it is never late.
    ahead = Long.MIN_VALUE;
    for (int i = 0; i < 5; i++) {
      long theirs = ask(Wire.CLOCK);
      ahead = Math.max(ahead, theirs - System.nanoTime());
    }
    changes = ask(Wire.OPEN);
  }

  /** Has calls kept apart by when they begin. The times are those of {@link System#nanoTime}. */
  public void divide(long[] edges) throws IOException {
    wire.out.write(Wire.DIVIDE);
    wire.writeTimes(LongStream.of(edges).map(edge -> edge + ahead).toArray());
    wire.out.flush();
  }

  /** The calls that have ended since the last time. */
  public List<Row> read() throws IOException {
    wire.out.write(Wire.READ);
    wire.out.flush();
    List<Row> rows = wire.readRows();
    switched = wire.in.readLong() != changes;
    return rows;
  }

  /** Whether someone switched a method between {@link #open} and the last {@link #read}. */
  public boolean switched() {
    return switched;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private long ask(int request) throws IOException {
    wire.out.write(request);
    wire.out.flush();
    return wire.in.readLong();
  }

  private void introduce(String token) throws IOException {
    wire.greet();
    wire.out.flush();
    wire.expectGreeting();
    if (!wire.in.readBoolean()) {
      return;
    } else if (token.isEmpty()) {
      throw new ProtocolException("it needs its token: set " + Options.TOKEN_VARIABLE);
    }
    wire.out.write(Wire.answer(wire.in.readNBytes(Wire.CHALLENGE_BYTES), token));
    wire.out.flush();
    if (!wire.in.readBoolean()) {
      throw new ProtocolException("it has another token: check " + Options.TOKEN_VARIABLE);
    }
  }
}
