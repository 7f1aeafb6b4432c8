package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.proofload.Failure;
import dev.proofload.text.Numbers;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * A reply as it arrived. The loop fills it and then hands it to its user, who pays for parsing its
 * headers and inflating its body only on asking for them.
 */
public final class WireResponse {
  /** As the limit, to count the body and keep none of it. */
  public static final int DISCARD_BODY = -1;

  /** Even so, this much of an error is kept, for its sample. */
  private static final int MAX_ERROR_BODY_BYTES = 8192;

  /**
   * The most that is allocated for a declared length. Beyond it, the buffer grows as bytes come.
   */
  private static final int MAX_PREALLOCATED_BYTES = 256 * 1024;

  /** How far into a page jsoup looks for its charset. */
  private static final int META_SCAN_BYTES = 5120;

  /** Enough for a byte order mark or an XML declaration. */
  private static final int PROLOG_SCAN_BYTES = 128;

  private static final byte[] EMPTY = {};

  private final ResponseHead head;
  private final boolean discarded;
  private final int limit;
  private @Nullable HeaderFields fields;
  private byte[] buffer = EMPTY;
  private long size;

  public WireResponse(ResponseHead head, int limit) {
    this.head = head;
    this.discarded = limit == DISCARD_BODY;
    this.limit = discarded && head.status() >= 400 ? MAX_ERROR_BODY_BYTES : limit;
  }

  /** Wraps a reply that was read elsewhere, so that its body can be decompressed. */
  public static WireResponse of(int status, HeaderFields fields, byte[] body, int limit) {
    WireResponse reply = new WireResponse(new ParsedHead(status, fields), limit);
    reply.buffer = body;
    reply.size = body.length;
    return reply;
  }

  /** Takes the next bytes of the body. */
  public void append(ByteBuf bytes, int length) {
    long total = size + length;
    if (total > limit && status() < 400) {
      buffer = EMPTY;
      bytes.skipBytes(length);
    } else {
      int wanted = Math.clamp(limit - size, 0, length);
      if (wanted > 0 && total > buffer.length) {
        buffer = Arrays.copyOf(buffer, capacityFor(total));
      }
      bytes
          .readBytes(buffer, (int) Math.min(size, buffer.length), wanted)
          .skipBytes(length - wanted);
    }
    size = total;
  }

  /** A body that keeps to its declared length ends up in an array of just that size. */
  private int capacityFor(long needed) {
    long declared = head.contentLength();
    long ample = Math.max(needed, buffer.length * 2L);
    long room =
        declared < needed ? ample : Math.min(declared, Math.max(ample, MAX_PREALLOCATED_BYTES));
    return (int) Math.min(limit, room);
  }

  public ResponseHead head() {
    return head;
  }

  public int status() {
    return head.status();
  }

  public HeaderFields fields() {
    if (fields == null) {
      fields = head.fields();
    }
    return fields;
  }

  /** The body's size before it is inflated, whether or not it was kept. */
  public long size() {
    return size;
  }

  /** The one that the Content-Type names, or that HTML or XML names itself, or else UTF-8. */
  public Charset charset() {
    MediaType type = MediaType.of(fields());
    Charset named = type.charset();
    String kind = type.essence();
    boolean html = kind.equals("text/html");
    if (UTF_8.equals(named) || !(html || kind.endsWith("/xml") || kind.endsWith("+xml"))) {
      return named == null ? UTF_8 : named;
    }
    int start = html && named == null ? META_SCAN_BYTES : PROLOG_SCAN_BYTES;
    Parser parser = html ? Parser.htmlParser() : Parser.xmlParser();
    try (InputStream in = new ByteArrayInputStream(body(Math.min(start, limit), false))) {
      return Jsoup.parse(in, named == null ? null : named.name(), "", parser).charset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public byte[] body() {
    return body(limit, true);
  }

  /** The start of the body for a person to read, or why there is none. */
  public String excerpt(int most) {
    try {
      String text = new String(body(Math.min(most, limit), false), charset());
      return text.indexOf(0) < 0 ? text : "(" + Numbers.count(size, "byte") + ", not text)";
    } catch (Failure unreadable) {
      return "(" + Numbers.count(size, "byte") + ", " + unreadable.kind() + ")";
    }
  }

  private byte[] body(int most, boolean whole) {
    boolean lacking = whole || status() < 400;
    if (size == 0) {
      return EMPTY;
    } else if (discarded && lacking) {
      throw new Failure("body dropped", "The request asked for its body to be dropped unread");
    } else if (size > limit && lacking) {
      throw tooLarge();
    }
    if (!head.compressed()) {
      return size == buffer.length && size <= most
          ? buffer
          : Arrays.copyOf(buffer, (int) Math.min(size, most));
    }
    String codings = String.join(",", fields().all("Content-Encoding")).toLowerCase(Locale.ROOT);
    List<String> layers = List.of(codings.split(",", 4));
    byte[] bytes = Arrays.copyOf(buffer, (int) Math.min(size, limit));
    for (int layer = layers.size() - 1; layer >= 0; layer--) {
      bytes = inflate(layers.get(layer).strip(), bytes, layer == 0 ? most : limit, whole);
    }
    return bytes;
  }

  private byte[] inflate(String coding, byte[] packed, int most, boolean whole) {
    try (InputStream in = decoder(coding, packed)) {
      byte[] bytes = in.readNBytes(most);
      if (whole && in.read() >= 0) {
        throw tooLarge();
      }
      return bytes;
    } catch (IOException e) {
      throw new Failure("bad encoding", "The body is not valid " + coding + ": " + e.getMessage());
    }
  }

  private static InputStream decoder(String coding, byte[] packed) throws IOException {
    InputStream in = new ByteArrayInputStream(packed);
    return switch (coding) {
      case "gzip", "x-gzip" -> new GZIPInputStream(in, 8192);
      // Servers disagree on whether "deflate" has zlib's header.
      case "deflate" ->
          new InflaterInputStream(in, new Inflater(packed.length > 0 && (packed[0] & 15) != 8)) {
            @Override
            public void close() {
              inf.end();
            }
          };
      case "zstd" -> new ZstdInputStreamNoFinalizer(in);
      case "br" -> {
        Brotli4jLoader.ensureAvailability();
        yield new BrotliInputStream(in);
      }
      // As in browsers: servers write "none", "binary" and even "UTF-8" for a plain body.
      default -> in;
    };
  }

  private Failure tooLarge() {
    return new Failure(
        "body too large",
        "The body is over the %s that are kept. Raise the limit (maxBody) to read it."
            .formatted(Numbers.count(limit, "byte")));
  }

  private record ParsedHead(int status, HeaderFields fields) implements ResponseHead {
    @Override
    public String protocol() {
      return "HTTP/1.1";
    }

    @Override
    public long contentLength() {
      return -1;
    }

    @Override
    public boolean compressed() {
      return fields.first("Content-Encoding") != null;
    }

    @Override
    public List<String> cookies() {
      return fields.all("Set-Cookie");
    }
  }
}
