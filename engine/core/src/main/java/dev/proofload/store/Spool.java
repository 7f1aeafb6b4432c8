package dev.proofload.store;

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
 * Rows of text in temporary files, which any thread may append or read by index. The files are
 * private and unlinked at once, so even a killed process leaves no passwords behind. They are not
 * channels, because interrupting one user would close a channel for all.
 *
 * <p>Every method throws {@link UncheckedIOException} if the disk fails.
 */
public final class Spool implements AutoCloseable {
  private static final int ABSENT = -1;

  private final RandomAccessFile values;
  private final RandomAccessFile offsets;
  private final DataOutputStream valuesOut;
  private final DataOutputStream offsetsOut;
  private long written;
  private long rows;
  private boolean appending = true;

  public Spool() {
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

  /** Appends a row and returns its index. */
  public synchronized long add(List<? extends @Nullable String> row) {
    try {
      if (!appending) { // Reads share the file position with writes.
        values.seek(values.length());
        offsets.seek(offsets.length());
        appending = true;
      }
      for (String value : row) {
        byte[] bytes = value == null ? new byte[0] : value.getBytes(UTF_8);
        valuesOut.writeInt(value == null ? ABSENT : bytes.length);
        valuesOut.write(bytes);
        written += Integer.BYTES + bytes.length;
      }
      offsetsOut.writeLong(written);
      return rows++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the buffered rows, so that a full disk shows now and not at the first read. */
  public synchronized void flush() {
    try {
      valuesOut.flush();
      offsetsOut.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<@Nullable String> row(long index) {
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

  @Override
  public synchronized void close() {
    try (values;
        offsets) {
      appending = false; // Buffered rows are dropped, and a later call fails.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized ByteBuffer read(RandomAccessFile file, long position, int length) {
    if (appending) {
      flush();
      appending = false;
    }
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
    File path = Files.createTempFile("proofload", null).toFile();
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
