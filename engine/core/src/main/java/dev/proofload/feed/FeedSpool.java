package dev.proofload.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows on disk, written once and then read by number from any thread. The files are private and
 * unlinked at once, so even a killed run leaves no passwords behind. They are not channels, which
 * one interrupted user would close for all.
 */
final class FeedSpool {
  private static final int ABSENT = -1;

  private final RandomAccessFile values;
  private final RandomAccessFile offsets;
  private final DataOutputStream valuesOut;
  private final DataOutputStream offsetsOut;
  private long written;

  FeedSpool() {
    try {
      values = unlinkedFile();
      offsets = unlinkedFile();
      valuesOut = writer(values);
      offsetsOut = writer(offsets);
      offsetsOut.writeLong(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(List<? extends @Nullable String> row) {
    try {
      for (String value : row) {
        byte[] bytes = value == null ? new byte[0] : value.getBytes(UTF_8);
        valuesOut.writeInt(value == null ? ABSENT : bytes.length);
        valuesOut.write(bytes);
        written += Integer.BYTES + bytes.length;
      }
      offsetsOut.writeLong(written);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the writing. */
  void flush() {
    try {
      valuesOut.flush();
      offsetsOut.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<@Nullable String> row(long index) {
    ByteBuffer ends = read(offsets, index * Long.BYTES, 2 * Long.BYTES);
    long start = ends.getLong();
    ByteBuffer bytes = read(values, start, Math.toIntExact(ends.getLong() - start));
    List<@Nullable String> row = new ArrayList<>();
    while (bytes.hasRemaining()) {
      int length = bytes.getInt();
      if (length == ABSENT) {
        row.add(null);
      } else {
        byte[] value = new byte[length];
        bytes.get(value);
        row.add(new String(value, UTF_8));
      }
    }
    return row;
  }

  private synchronized ByteBuffer read(RandomAccessFile file, long position, int length) {
    try {
      byte[] bytes = new byte[length];
      file.seek(position);
      file.readFully(bytes);
      return ByteBuffer.wrap(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RandomAccessFile unlinkedFile() throws IOException {
    File path = Files.createTempFile("proofload-feed", null).toFile();
    RandomAccessFile file = new RandomAccessFile(path, "rw");
    if (!path.delete()) {
      path.deleteOnExit();
    }
    return file;
  }

  private static DataOutputStream writer(RandomAccessFile file) throws IOException {
    return new DataOutputStream(
        new BufferedOutputStream(new FileOutputStream(file.getFD()), 1 << 16));
  }
}
