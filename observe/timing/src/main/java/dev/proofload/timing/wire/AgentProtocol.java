package dev.proofload.timing.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.timing.recorder.CallStats;
import dev.proofload.timing.recorder.CallSubscription.WindowStats;
import dev.proofload.timing.recorder.MethodRegistry.Service;
import dev.proofload.timing.recorder.TimedMethodName;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Either end of a connection to an agent. It is not HTTP on purpose: no browser can be made to send
 * the greeting, so no web page can reach the agent, not even on loopback.
 */
final class AgentProtocol {
  static final int MAX_BOUNDARIES = 2_000;
  static final int CHALLENGE_BYTES = 32;

  /**
   * Ends like the head of an HTTP request, so that a web server on a mistaken port answers at once.
   */
  private static final byte[] GREETING = "PROOFLOAD-AGENT 1\r\n\r\n".getBytes(US_ASCII);

  private static final int MAX_ITEMS = 5_000_000;

  /** What a client can ask for. */
  static final int SERVICES = 'S';

  static final int SWITCH = 'W';
  static final int CLOCK = 'C';
  static final int SUBSCRIBE = 'O';
  static final int SET_BOUNDARIES = 'D';
  static final int READ = 'R';

  private interface Item<T> {
    T read() throws IOException;
  }

  final DataInputStream in;
  final DataOutputStream out;

  AgentProtocol(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 65_536));
  }

  void writeGreeting() throws IOException {
    out.write(GREETING);
  }

  void expectGreeting() throws IOException {
    for (byte expected : GREETING) {
      if (in.read() != expected) {
        throw new ProtocolException("what listens there is not a Proofload agent of this version");
      }
    }
  }

  /** Proves knowledge of the token without sending it over the network. */
  static byte[] challengeResponse(byte[] challenge, String token) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(token.getBytes(UTF_8), mac.getAlgorithm()));
      return mac.doFinal(challenge);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  void writeServices(List<Service> services) throws IOException {
    out.writeInt(services.size());
    for (Service service : services) {
      out.writeUTF(service.name());
      out.writeInt(service.methods());
      out.writeInt(service.on());
    }
  }

  List<Service> readServices() throws IOException {
    return readList(MAX_ITEMS, () -> new Service(in.readUTF(), in.readInt(), in.readInt()));
  }

  void writeRows(List<WindowStats> rows) throws IOException {
    out.writeInt(rows.size());
    for (WindowStats row : rows) {
      out.writeChar(row.window());
      out.writeUTF(row.name().service());
      out.writeUTF(row.name().method());
      out.writeUTF(row.name().signature());
      row.calls().write(out);
    }
  }

  List<WindowStats> readRows() throws IOException {
    return readList(
        MAX_ITEMS,
        () ->
            new WindowStats(
                in.readChar(),
                new TimedMethodName(in.readUTF(), in.readUTF(), in.readUTF()),
                CallStats.read(in)));
  }

  void writeTimes(long[] times) throws IOException {
    out.writeInt(times.length);
    for (long time : times) {
      out.writeLong(time);
    }
  }

  long[] readTimes() throws IOException {
    return readList(MAX_BOUNDARIES, in::readLong).stream().mapToLong(Long::longValue).toArray();
  }

  private <T> List<T> readList(int max, Item<T> item) throws IOException {
    int size = in.readInt();
    if (size > max) {
      throw new ProtocolException("it sent a list of more than " + max + " items");
    }
    List<T> items = new ArrayList<>();
    while (items.size() < size) {
      items.add(item.read());
    }
    return items;
  }
}
