package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Failure;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;

/** Cuts a {@code text/event-stream} into events, by the HTML standard's rules. */
public final class SseInbox<T> extends StreamInbox<T> {
  /** Makes the value that stands for an event. It runs on the loop. */
  @FunctionalInterface
  public interface EventFactory<T> {
    T create(String name, String id, String data);
  }

  private final EventFactory<T> factory;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final StringBuilder data = new StringBuilder();
  private String name = "";
  private String id = "";
  private int size;
  private boolean afterReturn;
  private boolean begun;

  public SseInbox(int limit, EventFactory<T> factory) {
    super(limit);
    this.factory = factory;
  }

  @Override
  public boolean opensOn(int status) {
    return status == 200;
  }

  @Override
  void read(ByteBuf bytes) {
    while (bytes.isReadable()) {
      byte next = bytes.readByte();
      if (++size > limit) {
        throw new Failure("body too large", "An event is over the limit (maxBody)");
      } else if (next != '\r' && next != '\n') {
        line.write(next);
      } else if (next == '\r' || !afterReturn) {
        String text = line.toString(UTF_8);
        line.reset();
        parseLine(!begun && text.startsWith("\ufeff") ? text.substring(1) : text);
        begun = true;
      }
      afterReturn = next == '\r';
    }
  }

  private void parseLine(String text) {
    if (text.isEmpty()) {
      if (!data.isEmpty()) {
        String all = data.substring(0, data.length() - 1);
        deliver(factory.create(name.isEmpty() ? "message" : name, id, all), size);
      }
      data.setLength(0);
      name = "";
      size = 0;
      return;
    }
    int colon = text.indexOf(':');
    String value = colon < 0 ? "" : text.substring(colon + (text.startsWith(": ", colon) ? 2 : 1));
    switch (colon < 0 ? text : text.substring(0, colon)) {
      case "data" -> data.append(value).append('\n');
      case "event" -> name = value;
      case "id" -> id = value;
      case "" -> size = data.length(); // Comments keep a quiet stream alive, and never add up.
      default -> {}
    }
  }
}
