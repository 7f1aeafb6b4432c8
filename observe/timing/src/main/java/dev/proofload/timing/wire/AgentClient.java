package dev.proofload.timing.wire;

import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.CallSubscription.WindowStats;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry.Service;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.List;
import java.util.stream.LongStream;

/** A connection to an agent or a timing proxy. Not thread-safe, but for {@link #close}. */
public final class AgentClient implements Closeable {
  private static final int CONNECT_TIMEOUT_MS = 5_000;

  /** Longer than a garbage collection pauses a target. */
  private static final int REPLY_TIMEOUT_MS = 120_000;

  private final Socket socket;
  private final AgentProtocol protocol;
  private long clockOffset;
  private long switchCount;
  private boolean switched;

  private AgentClient(Socket socket) throws IOException {
    this.socket = socket;
    protocol = new AgentProtocol(socket);
  }

  /**
   * Connects. The token may be empty. A {@link ProtocolException} says why the connection was
   * refused.
   */
  public static AgentClient connect(InetSocketAddress address, String token) throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(address, CONNECT_TIMEOUT_MS);
      socket.setSoTimeout(CONNECT_TIMEOUT_MS);
      AgentClient client = new AgentClient(socket);
      client.handshake(token);
      socket.setSoTimeout(REPLY_TIMEOUT_MS);
      return client;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** The services with a method that matches. */
  public List<Service> services(MethodPattern pattern) throws IOException {
    protocol.out.write(AgentProtocol.SERVICES);
    protocol.out.writeUTF(pattern.text());
    protocol.out.flush();
    return protocol.readServices();
  }

  /** Switches the methods that match, and returns their services. */
  public List<Service> setEnabled(MethodPattern pattern, boolean on) throws IOException {
    protocol.out.write(AgentProtocol.SWITCH);
    protocol.out.writeUTF(pattern.text());
    protocol.out.writeBoolean(on);
    protocol.out.flush();
    return protocol.readServices();
  }

  /** Makes the agent keep, for this client, each call that begins from now on. */
  public void subscribe() throws IOException {
    // The agent read its clock before its reply arrived, so each sample is the true offset minus a
    // delay. The largest is the most accurate, and a boundary converted with it is never late.
    clockOffset = Long.MIN_VALUE;
    for (int i = 0; i < 5; i++) {
      long theirs = requestLong(AgentProtocol.CLOCK);
      clockOffset = Math.max(clockOffset, theirs - System.nanoTime());
    }
    switchCount = requestLong(AgentProtocol.SUBSCRIBE);
  }

  /**
   * Splits calls into windows by their start times, which are given as {@link System#nanoTime}
   * values.
   */
  public void setBoundaries(long[] boundaries) throws IOException {
    protocol.out.write(AgentProtocol.SET_BOUNDARIES);
    protocol.writeTimes(LongStream.of(boundaries).map(edge -> edge + clockOffset).toArray());
    protocol.out.flush();
  }

  /** The calls that have ended since the last time. */
  public List<WindowStats> read() throws IOException {
    protocol.out.write(AgentProtocol.READ);
    protocol.out.flush();
    List<WindowStats> rows = protocol.readRows();
    switched = protocol.in.readLong() != switchCount;
    return rows;
  }

  /** Whether someone switched a method between {@link #subscribe} and the last {@link #read}. */
  public boolean switched() {
    return switched;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private long requestLong(int request) throws IOException {
    protocol.out.write(request);
    protocol.out.flush();
    return protocol.in.readLong();
  }

  private void handshake(String token) throws IOException {
    protocol.writeGreeting();
    protocol.out.flush();
    protocol.expectGreeting();
    if (!protocol.in.readBoolean()) {
      return;
    } else if (token.isEmpty()) {
      throw new ProtocolException("it needs its token: set " + AgentOptions.TOKEN_VARIABLE);
    }
    protocol.out.write(
        AgentProtocol.challengeResponse(
            protocol.in.readNBytes(AgentProtocol.CHALLENGE_BYTES), token));
    protocol.out.flush();
    if (!protocol.in.readBoolean()) {
      throw new ProtocolException("it has another token: check " + AgentOptions.TOKEN_VARIABLE);
    }
  }
}
