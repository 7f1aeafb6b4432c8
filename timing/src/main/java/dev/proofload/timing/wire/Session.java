package dev.proofload.timing.wire;

import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Glob;
import dev.proofload.timing.recorder.Reader;
import dev.proofload.timing.recorder.Recorder;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** The agent's side of one connection. Its reader lasts as long as it does. */
final class Session {
  private static final int GREETING_MS = 5_000;

  /** A client that says nothing for this long is taken to be gone. */
  private static final int SILENCE_MS = 600_000;

  private final Recorder recorder;
  private final Socket socket;
  private final Wire wire;
  private @Nullable Reader reader;

  Session(Recorder recorder, Socket socket) throws IOException {
    this.recorder = recorder;
    this.socket = socket;
    wire = new Wire(socket);
  }

  /** Greets the client, and says whether it knows the token. */
  boolean admit(String token) throws IOException {
    socket.setSoTimeout(GREETING_MS);
    wire.expectGreeting();
    wire.greet();
    wire.out.writeBoolean(!token.isEmpty());
    boolean admitted = true;
    if (!token.isEmpty()) {
      byte[] challenge = new byte[Wire.CHALLENGE_BYTES];
      new SecureRandom().nextBytes(challenge);
      wire.out.write(challenge);
      wire.out.flush();
      byte[] right = Wire.answer(challenge, token);
      admitted = MessageDigest.isEqual(right, wire.in.readNBytes(right.length));
      wire.out.writeBoolean(admitted);
    }
    wire.out.flush();
    return admitted;
  }

  void serve() throws IOException {
    socket.setSoTimeout(SILENCE_MS);
    try {
      for (int request = wire.in.read(); request >= 0; request = wire.in.read()) {
        answer(request);
        wire.out.flush();
      }
    } finally {
      stopReading();
    }
  }

  private void answer(int request) throws IOException {
    Catalog catalog = recorder.catalog();
    switch (request) {
      case Wire.SERVICES -> wire.writeServices(catalog.services(new Glob(wire.in.readUTF())));
      case Wire.SWITCH -> {
        Glob pattern = new Glob(wire.in.readUTF());
        boolean on = wire.in.readBoolean();
        if (!catalog.services(pattern).isEmpty()) {
          catalog.decide(pattern, on);
        }
        wire.writeServices(catalog.services(pattern));
      }
      case Wire.CLOCK -> wire.out.writeLong(recorder.now());
      case Wire.OPEN -> {
        stopReading();
        reader = recorder.open();
        wire.out.writeLong(catalog.changes());
      }
      case Wire.DIVIDE -> recorder.divide(reader(), wire.readTimes());
      case Wire.READ -> {
        wire.writeRows(recorder.read(reader()));
        wire.out.writeLong(catalog.changes());
      }
      default -> throw new ProtocolException("unknown request");
    }
  }

  private Reader reader() throws ProtocolException {
    if (reader == null) {
      throw new ProtocolException("no reader is open");
    }
    return reader;
  }

  private void stopReading() {
    if (reader != null) {
      recorder.close(reader);
    }
  }
}
