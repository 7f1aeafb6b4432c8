package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.http.message.Fields;
import dev.proofload.http.wire.FrameInbox;
import dev.proofload.spi.Instruments;
import io.netty.util.concurrent.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An open WebSocket. Each wait has its request's timeout. It closes with its session. */
public final class WebSocket implements AutoCloseable {
  /** From RFC 6455, section 1.3. */
  private static final String SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  private final User user;
  private final FrameInbox inbox;
  private final Receiver<byte[]> receiver;
  private @Nullable Future<?> writing;

  WebSocket(Request request) {
    user = request.session.user;
    inbox = new FrameInbox(request.session.options().maxBody);
    receiver = new Receiver<>(request, inbox, WebSocket::text);
    byte[] nonce = new byte[16];
    ThreadLocalRandom.current().nextBytes(nonce);
    String key = Base64.getEncoder().encodeToString(nonce);
    Fields upgrade =
        Fields.NONE
            .plus("Connection", "Upgrade")
            .plus("Upgrade", "websocket")
            .plus("Sec-WebSocket-Version", "13")
            .plus("Sec-WebSocket-Key", key);
    new Call(request, inbox, upgrade).requiring(response -> checkOpening(response, key)).run();
  }

  /** Sends text, and waits only for the connection to take it. This is not a step. */
  public void send(String text) {
    post(text.getBytes(UTF_8), true);
    awaitWriting();
  }

  public void send(byte[] bytes) {
    post(bytes, false);
    awaitWriting();
  }

  /** Sends text and waits for the next message, as one step. */
  public String ask(String step, String text) {
    return text(receiver.step(step, () -> post(text.getBytes(UTF_8), true), reply -> true));
  }

  /** Sends text and waits for a message that matches, as one step, and skips the others. */
  public String ask(String step, String text, Predicate<String> wanted) {
    return text(
        receiver.step(
            step, () -> post(text.getBytes(UTF_8), true), bytes -> wanted.test(text(bytes))));
  }

  /** Sends bytes and waits for the next message, as one step. */
  public byte[] ask(String step, byte[] bytes) {
    return receiver.step(step, () -> post(bytes, false), reply -> true);
  }

  /** Waits for the next message, as a step. */
  public String receive(String step) {
    return text(receiveBytes(step));
  }

  /** Waits for a message that matches, as a step, and skips the others. */
  public String receive(String step, Predicate<String> wanted) {
    return text(receiver.step(step, () -> {}, bytes -> wanted.test(text(bytes))));
  }

  public byte[] receiveBytes(String step) {
    return receiver.step(step, () -> {}, message -> true);
  }

  @Override
  public void close() {
    receiver.close();
  }

  /** Waits only for the message before, so that a question costs one wake-up: its answer's. */
  private void post(byte[] message, boolean text) {
    awaitWriting();
    Instruments instruments = receiver.instruments;
    if (instruments.tracing()) {
      instruments.trace(Trace.text("> ", text(message), message.length));
    }
    writing = inbox.send(message, text);
    user.count("bytes.sent", message.length);
  }

  private void awaitWriting() {
    Future<?> write = writing;
    if (write == null) {
      return;
    }
    if (!write.isDone()) {
      Thread sender = Thread.currentThread();
      Future<?> heard = write.addListener(written -> LockSupport.unpark(sender));
      Instruments instruments = receiver.instruments;
      if (!instruments.await(heard::isDone, instruments.now() + receiver.timeout)) {
        throw Failure.timeout("The server did not take the message within the timeout");
      }
    }
    if (!write.isSuccess()) {
      throw receiver.ending();
    }
    writing = null;
  }

  private static String text(byte[] message) {
    return new String(message, UTF_8);
  }

  private static void checkOpening(Response response, String key) {
    if (response.status() != 101) {
      throw new Failure("not a WebSocket", response.summary());
    }
    try {
      byte[] proof = MessageDigest.getInstance("SHA-1").digest((key + SALT).getBytes(UTF_8));
      String expected = Base64.getEncoder().encodeToString(proof);
      if (!response.headers("Sec-WebSocket-Accept").equals(List.of(expected))) {
        throw new Failure("not a WebSocket", "The server's Sec-WebSocket-Accept is wrong");
      }
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-1", e);
    }
  }
}
