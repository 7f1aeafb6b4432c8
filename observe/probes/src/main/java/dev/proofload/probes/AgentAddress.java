package dev.proofload.probes;

import dev.proofload.BadInput;
import dev.proofload.Secrets;
import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.wire.AgentClient;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.function.BiConsumer;

/**
 * An agent's address and token. The token comes before an {@code @} in the address, or from the
 * environment.
 */
public record AgentAddress(String host, int port, String token) implements Secrets {
  /** Reads {@code agent://HOST:PORT}. The scheme and the port may be left out. */
  public static AgentAddress of(String text) {
    String spec = text.strip().replaceFirst("(?i)^agent://", "");
    int at = spec.lastIndexOf('@');
    String place = spec.substring(at + 1);
    if (!place.matches("([\\w.-]+|\\[[\\w:.%]+])(:\\d{1,5})?/?") || place.matches("\\d+")) {
      throw new BadInput(
          "'%s' is not an agent's address. Write it as in agent://localhost:%s."
              .formatted(ProbeAddress.redacted(text), AgentOptions.DEFAULT_PORT));
    }
    ProbeAddress address = ProbeAddress.of("agent://" + place);
    return new AgentAddress(
        address.host(),
        address.port() < 0 ? AgentOptions.DEFAULT_PORT : address.port(),
        at > 0 ? spec.substring(0, at) : AgentOptions.tokenFromEnvironment());
  }

  /** Tries each address of the host, since {@code localhost} often has two. */
  public AgentClient connect() throws IOException {
    ConnectException refused = new ConnectException();
    for (InetAddress address : InetAddress.getAllByName(host)) {
      try {
        return AgentClient.connect(new InetSocketAddress(address, port), token);
      } catch (ConnectException e) {
        refused = e;
      }
    }
    throw refused;
  }

  /** The error for a failed first connection to the agent. */
  public BadInput connectionError(IOException cause) {
    String why =
        switch (cause) {
          case ConnectException e ->
              "nothing listens there. Start the application with"
                  + " -javaagent:$(proofload agent path)=include=PACKAGE,port="
                  + port;
          case UnknownHostException e -> "its host is unknown";
          case SocketTimeoutException e -> "it did not answer. Check the host and the agent's port";
          case EOFException e -> "it hung up";
          default -> String.valueOf(cause.getMessage());
        };
    return new BadInput("Cannot use %s: %s.".formatted(this, why), cause);
  }

  @Override
  public void forEach(BiConsumer<String, String> nameAndValue) {
    nameAndValue.accept("token", token);
  }

  /** Without the token. */
  @Override
  public String toString() {
    return "agent://" + host + ":" + port;
  }
}
