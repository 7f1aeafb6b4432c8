package dev.proofload.timing.wire;

import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.CallSubscription;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** The agent's side of one connection. Its subscription ends with the connection. */
final class AgentSession {
  private static final int HANDSHAKE_TIMEOUT_MS = 5_000;

  /** A client that says nothing for this long is taken to be gone. */
  private static final int IDLE_TIMEOUT_MS = 600_000;

  private final CallRecorder recorder;
  private final Socket socket;
  private final AgentProtocol protocol;
  private @Nullable CallSubscription subscription;

  AgentSession(CallRecorder recorder, Socket socket) throws IOException {
    this.recorder = recorder;
    this.socket = socket;
    protocol = new AgentProtocol(socket);
  }

  /** Greets the client, and says whether it knows the token. */
  boolean authenticate(String token) throws IOException {
    socket.setSoTimeout(HANDSHAKE_TIMEOUT_MS);
    protocol.expectGreeting();
    protocol.writeGreeting();
    protocol.out.writeBoolean(!token.isEmpty());
    boolean admitted = true;
    if (!token.isEmpty()) {
      byte[] challenge = new byte[AgentProtocol.CHALLENGE_BYTES];
      new SecureRandom().nextBytes(challenge);
      protocol.out.write(challenge);
      protocol.out.flush();
      byte[] right = AgentProtocol.challengeResponse(challenge, token);
      admitted = MessageDigest.isEqual(right, protocol.in.readNBytes(right.length));
      protocol.out.writeBoolean(admitted);
    }
    protocol.out.flush();
    return admitted;
  }

  void serve() throws IOException {
    socket.setSoTimeout(IDLE_TIMEOUT_MS);
    try {
      for (int request = protocol.in.read(); request >= 0; request = protocol.in.read()) {
        handle(request);
        protocol.out.flush();
      }
    } finally {
      unsubscribe();
    }
  }

  private void handle(int request) throws IOException {
    MethodRegistry registry = recorder.registry();
    switch (request) {
      case AgentProtocol.SERVICES ->
          protocol.writeServices(registry.services(new MethodPattern(protocol.in.readUTF())));
      case AgentProtocol.SWITCH -> {
        MethodPattern pattern = new MethodPattern(protocol.in.readUTF());
        boolean on = protocol.in.readBoolean();
        if (!registry.services(pattern).isEmpty()) {
          registry.setEnabled(pattern, on);
        }
        protocol.writeServices(registry.services(pattern));
      }
      case AgentProtocol.CLOCK -> protocol.out.writeLong(recorder.now());
      case AgentProtocol.SUBSCRIBE -> {
        unsubscribe();
        subscription = recorder.subscribe();
        protocol.out.writeLong(registry.switchCount());
      }
      case AgentProtocol.SET_BOUNDARIES ->
          recorder.setBoundaries(subscription(), protocol.readTimes());
      case AgentProtocol.READ -> {
        protocol.writeRows(recorder.read(subscription()));
        protocol.out.writeLong(registry.switchCount());
      }
      default -> throw new ProtocolException("unknown request");
    }
  }

  private CallSubscription subscription() throws ProtocolException {
    if (subscription == null) {
      throw new ProtocolException("no reader is open");
    }
    return subscription;
  }

  private void unsubscribe() {
    if (subscription != null) {
      recorder.unsubscribe(subscription);
    }
  }
}
