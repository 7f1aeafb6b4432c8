package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A request's body. Its pieces may be shared between users, so their positions never move. */
public record RequestBody(List<ByteBuffer> buffers) {
  public static final RequestBody NONE = new RequestBody(List.of());

  private static final int MIN_MAPPED_BYTES = 256 * 1024;
  private static final int MAX_CACHED_FILES = 256;
  private static final long MAX_BUFFER_BYTES = 1 << 30;
  private static final Map<FileVersion, RequestBody> FILE_CACHE = new ConcurrentHashMap<>();

  public static RequestBody of(byte[] bytes) {
    return new RequestBody(List.of(ByteBuffer.wrap(bytes)));
  }

  public static RequestBody of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** One copy serves all users, and a large file is mapped, so that it takes no heap. */
  public static RequestBody of(Path file) {
    try {
      FileVersion version = FileVersion.of(file);
      if (!version.regular()) {
        throw new IOException("it is not a regular file");
      }
      RequestBody body = FILE_CACHE.get(version);
      if (body == null) {
        body = version.size() < MIN_MAPPED_BYTES ? of(Files.readAllBytes(file)) : map(file);
        if (FILE_CACHE.size() >= MAX_CACHED_FILES) {
          FILE_CACHE.clear();
        }
        FILE_CACHE.put(version, body);
      }
      return body;
    } catch (IOException e) {
      throw new BadInput("Cannot send the file %s: %s.".formatted(file, FileErrors.of(e)), e);
    }
  }

  private static RequestBody map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      List<ByteBuffer> buffers = new ArrayList<>();
      for (long at = 0, size = channel.size(); at < size; at += MAX_BUFFER_BYTES) {
        buffers.add(
            channel.map(FileChannel.MapMode.READ_ONLY, at, Math.min(MAX_BUFFER_BYTES, size - at)));
      }
      return new RequestBody(buffers);
    }
  }

  public long length() {
    long length = 0;
    for (ByteBuffer buffer : buffers) {
      length += buffer.remaining();
    }
    return length;
  }

  /** Fills the rest of an array from the start of the body. */
  public byte[] copyTo(byte[] bytes, int from) {
    int at = from;
    for (ByteBuffer buffer : buffers) {
      int length = Math.min(buffer.remaining(), bytes.length - at);
      buffer.get(0, bytes, at, length);
      at += length;
    }
    return bytes;
  }

  public byte[] firstBytes(int most) {
    return copyTo(new byte[(int) Math.min(most, length())], 0);
  }
}
