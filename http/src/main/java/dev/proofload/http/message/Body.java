package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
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
public record Body(List<ByteBuffer> pieces) {
  public static final Body NONE = new Body(List.of());

  private static final int MAP_FROM = 256 * 1024;
  private static final int MOST_FILES = 256;
  private static final long PIECE = 1 << 30;
  private static final Map<FileVersion, Body> FILES = new ConcurrentHashMap<>();

  public static Body of(byte[] bytes) {
    return new Body(List.of(ByteBuffer.wrap(bytes)));
  }

  public static Body of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** One copy serves all users, and a large file is mapped, so that it takes no heap. */
  public static Body of(Path file) {
    try {
      FileVersion version = FileVersion.of(file);
      if (!version.regular()) {
        throw new IOException("it is not a regular file");
      }
      Body body = FILES.get(version);
      if (body == null) {
        body = version.size() < MAP_FROM ? of(Files.readAllBytes(file)) : map(file);
        if (FILES.size() >= MOST_FILES) {
          FILES.clear();
        }
        FILES.put(version, body);
      }
      return body;
    } catch (IOException e) {
      throw new BadInput("Cannot send the file %s: %s.".formatted(file, FileTrouble.of(e)), e);
    }
  }

  private static Body map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      List<ByteBuffer> pieces = new ArrayList<>();
      for (long at = 0, size = channel.size(); at < size; at += PIECE) {
        pieces.add(channel.map(FileChannel.MapMode.READ_ONLY, at, Math.min(PIECE, size - at)));
      }
      return new Body(pieces);
    }
  }

  public long length() {
    long length = 0;
    for (ByteBuffer piece : pieces) {
      length += piece.remaining();
    }
    return length;
  }

  /** Fills the rest of an array from the start of the body. */
  public byte[] copyTo(byte[] bytes, int from) {
    int at = from;
    for (ByteBuffer piece : pieces) {
      int length = Math.min(piece.remaining(), bytes.length - at);
      piece.get(0, bytes, at, length);
      at += length;
    }
    return bytes;
  }

  public byte[] start(int most) {
    return copyTo(new byte[(int) Math.min(most, length())], 0);
  }
}
