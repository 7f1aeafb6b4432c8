package dev.proofload.http.wire;

import dev.proofload.http.message.ResponseHead;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.DecoderException;
import java.util.Arrays;

/**
 * Finds where HTTP/1.1 replies begin and end, in bytes that arrive cut at any place. Unlike Netty's
 * decoder, it makes no objects for headers that nobody reads.
 */
final class Http1ResponseParser {
  /** Receives the parts of a final reply. Interim replies, such as 100 and 103, are skipped. */
  interface Listener {
    void head(ResponseHead head);

    /** Must read or skip exactly {@code length} bytes. */
    void body(ByteBuf bytes, int length);

    void end(boolean keepAlive);
  }

  private enum State {
    HEAD,
    SIZED,
    UNTIL_CLOSE,
    CHUNK_SIZE,
    CHUNK_EXTENSION,
    CHUNK,
    CHUNK_END,
    TRAILERS,
    DONE
  }

  static final int MAX_HEAD_BYTES = 256 * 1024;
  private static final int INITIAL_HEAD_BYTES = 512;
  private static final byte[] EMPTY = {};

  private final Listener listener;
  private State state = State.DONE;
  private boolean headRequest;
  private boolean keepAlive;
  private byte[] head = EMPTY;
  private long headBeganAt;

  /** Bytes to come in a body or chunk. */
  private long remaining;

  /** Bytes seen of the head, of a chunk's size, or of a trailer's line. */
  private int seen;

  Http1ResponseParser(Listener listener) {
    this.listener = listener;
  }

  /** Gets ready for the next reply, which has no body if it answers HEAD. */
  void expect(boolean headRequest) {
    this.headRequest = headRequest;
    state = State.HEAD;
    seen = 0;
  }

  boolean endsAtClose() {
    return state == State.UNTIL_CLOSE;
  }

  /** When the first byte of the latest head arrived. */
  long headBeganAt() {
    return headBeganAt;
  }

  /** Reads up to the end of the reply, and leaves what follows it. */
  void read(ByteBuf bytes, long now) {
    while (state != State.DONE && bytes.isReadable()) {
      switch (state) {
        case HEAD -> readHead(bytes, now);
        case UNTIL_CLOSE -> listener.body(bytes, bytes.readableBytes());
        case SIZED, CHUNK -> readBody(bytes);
        default -> readFraming(bytes.readByte());
      }
    }
  }

  private void readHead(ByteBuf bytes, long now) {
    if (seen == 0) {
      headBeganAt = now;
    }
    int length = Math.min(bytes.readableBytes(), Math.max(INITIAL_HEAD_BYTES, seen));
    if (seen >= MAX_HEAD_BYTES) {
      throw new DecoderException("its headers are over 256 KiB");
    } else if (seen + length > head.length) {
      head = Arrays.copyOf(head, Math.max(seen + length, 2 * seen));
    }
    bytes.getBytes(bytes.readerIndex(), head, seen, length);
    if (seen == 0 && (head[0] == '\r' || head[0] == '\n')) {
      bytes.skipBytes(1); // Some servers add a line break after a body.
      return;
    }
    Http1Head.checkStart(head, seen + length);
    int end = Http1Head.findEnd(head, seen, seen + length);
    bytes.skipBytes(end < 0 ? length : end - seen);
    if (end < 0) {
      seen += length;
      return;
    }
    Http1Head parsed = new Http1Head(head, end);
    head = EMPTY;
    seen = 0;
    if (parsed.status >= 200 || parsed.status == 101) {
      begin(parsed);
    }
  }

  private void begin(Http1Head reply) {
    listener.head(reply);
    keepAlive = reply.keepAlive();
    remaining = 0;
    if (headRequest || reply.status == 101 || reply.status == 204 || reply.status == 304) {
      end();
    } else if (reply.chunked) {
      state = State.CHUNK_SIZE;
    } else if (reply.length < 0 || reply.transferEncoded) {
      state = State.UNTIL_CLOSE;
    } else if (reply.length == 0) {
      end();
    } else {
      remaining = reply.length;
      state = State.SIZED;
    }
  }

  private void readBody(ByteBuf bytes) {
    int length = (int) Math.min(remaining, bytes.readableBytes());
    listener.body(bytes, length);
    remaining -= length;
    if (remaining == 0 && state == State.SIZED) {
      end();
    } else if (remaining == 0) {
      state = State.CHUNK_END;
    }
  }

  private void readFraming(byte next) {
    if (next == '\r') {
      return;
    }
    int digit = Character.digit(next, 16);
    if (state == State.TRAILERS) {
      if (next == '\n' && seen == 0) {
        end();
      }
      seen = next == '\n' ? 0 : 1;
    } else if (state == State.CHUNK_END && next == '\n') {
      state = State.CHUNK_SIZE;
    } else if (state == State.CHUNK_SIZE && digit >= 0 && remaining < 1L << 56) {
      remaining = remaining * 16 + digit;
      seen = 1;
    } else if (seen > 0 && next == '\n') {
      state = remaining == 0 ? State.TRAILERS : State.CHUNK;
      seen = 0;
    } else if (seen > 0 && (next == ';' || next == ' ' || next == '\t')) {
      state = State.CHUNK_EXTENSION;
    } else if (state != State.CHUNK_EXTENSION) {
      throw new DecoderException("a chunk of its body has a wrong size");
    }
  }

  private void end() {
    state = State.DONE;
    listener.end(keepAlive);
  }
}
