package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.wire.WebSocketInbox;
import dev.proofload.spi.ProtocolContext;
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
  private static final String ACCEPT_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  private final User user;
  private final WebSocketInbox inbox;
  private final StreamReceiver<byte[]> receiver;
  private @Nullable Future<?> pendingWrite;

  WebSocket(Request request) {
    user = request.session.user;
    inbox = new WebSocketInbox(request.session.options().maxBody);
    receiver = new StreamReceiver<>(request, inbox, WebSocket::text);
    byte[] nonce = new byte[16];
    ThreadLocalRandom.current().nextBytes(nonce);
    String key = Base64.getEncoder().encodeToString(nonce);
    HeaderFields upgrade =
        HeaderFields.NONE
            .plus("Connection", "Upgrade")
            .plus("Upgrade", "websocket")
            .plus("Sec-WebSocket-Version", "13")
            .plus("Sec-WebSocket-Key", key);
    new HttpCall(request, inbox, upgrade)
        .withHandshakeCheck(response -> checkHandshake(response, key))
        .run();
  }

  /** Sends text, and waits only for the connection to take it. This is not a step. */
  public void send(String text) {
    write(text.getBytes(UTF_8), true);
    awaitWrite();
  }

  public void send(byte[] bytes) {
    write(bytes, false);
    awaitWrite();
  }

  /** Sends text and waits for the next message, as one step. */
  public String ask(String step, String text) {
    return text(
        receiver.receiveAsStep(step, () -> write(text.getBytes(UTF_8), true), reply -> true));
  }

  /** Sends text and waits for a message that matches, as one step, and skips the others. */
  public String ask(String step, String text, Predicate<String> wanted) {
    return text(
        receiver.receiveAsStep(
            step, () -> write(text.getBytes(UTF_8), true), bytes -> wanted.test(text(bytes))));
  }

  /** Sends bytes and waits for the next message, as one step. */
  public byte[] ask(String step, byte[] bytes) {
    return receiver.receiveAsStep(step, () -> write(bytes, false), reply -> true);
  }

  /** Waits for the next message, as a step. */
  public String receive(String step) {
    return text(receiveBytes(step));
  }

  /** Waits for a message that matches, as a step, and skips the others. */
  public String receive(String step, Predicate<String> wanted) {
    return text(receiver.receiveAsStep(step, () -> {}, bytes -> wanted.test(text(bytes))));
  }

  public byte[] receiveBytes(String step) {
    return receiver.receiveAsStep(step, () -> {}, message -> true);
  }

  @Override
  public void close() {
    receiver.close();
  }

  /** Waits only for the previous write, so that a request and its reply cost one wake-up. */
  private void write(byte[] message, boolean text) {
    awaitWrite();
    ProtocolContext context = receiver.context;
    if (context.tracing()) {
      context.trace(ExchangeTrace.text("> ", text(message), message.length));
    }
    pendingWrite = inbox.send(message, text);
    user.count("bytes.sent", message.length);
  }

  private void awaitWrite() {
    Future<?> write = pendingWrite;
    if (write == null) {
      return;
    }
    if (!write.isDone()) {
      Thread sender = Thread.currentThread();
      Future<?> notified = write.addListener(written -> LockSupport.unpark(sender));
      ProtocolContext context = receiver.context;
      if (!context.await(notified::isDone, context.now() + receiver.timeout)) {
        throw Failure.timeout("The server did not take the message within the timeout");
      }
    }
    if (!write.isSuccess()) {
      throw receiver.endFailure();
    }
    pendingWrite = null;
  }

  private static String text(byte[] message) {
    return new String(message, UTF_8);
  }

  private static void checkHandshake(Response response, String key) {
    if (response.status() != 101) {
      throw new Failure("not a WebSocket", response.summary());
    }
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-1").digest((key + ACCEPT_GUID).getBytes(UTF_8));
      String expected = Base64.getEncoder().encodeToString(digest);
      if (!response.headers("Sec-WebSocket-Accept").equals(List.of(expected))) {
        throw new Failure("not a WebSocket", "The server's Sec-WebSocket-Accept is wrong");
      }
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-1", e);
    }
  }
}
