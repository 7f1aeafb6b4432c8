package dev.proofload.importers.results;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows by their end in flat memory: sorted batches go to a temporary file, and are merged.
 */
final class Sorter implements AutoCloseable {
  static final int BATCH = 1 << 18;
  private static final int BYTES = 28;
  private static final int BUFFERED = 1 << 10;
  private static final Comparator<Timed> BY_END = Comparator.comparingLong(Timed::end);

  /**
   * A row as numbers.
   *
   * @param end in microseconds since 1970
   * @param number in the catalog
   * @param engine the number of the one that counted the users
   */
  record Timed(long end, long nanos, int number, int users, int engine) {}

  private final int most;
  private final List<Timed> batch = new ArrayList<>();
  private final List<Long> batchEnds = new ArrayList<>();
  private @Nullable FileChannel spool;

  Sorter(int batch) {
    most = batch;
  }

  void add(Timed row) {
    batch.add(row);
    if (batch.size() == most) {
      spill();
    }
  }

  void forEach(Consumer<Timed> each) {
    FileChannel file = spool;
    if (file == null) {
      batch.sort(BY_END);
      batch.forEach(each);
      return;
    }
    spill();
    var heads = new PriorityQueue<Cursor>(Comparator.comparingLong(cursor -> cursor.head().end()));
    long from = 0;
    for (long end : batchEnds) {
      if (end > from) {
        heads.add(new Cursor(file, from, end));
      }
      from = end;
    }
    while (!heads.isEmpty()) {
      Cursor first = heads.remove();
      each.accept(first.head());
      if (first.advance()) {
        heads.add(first);
      }
    }
  }

  private void spill() {
    batch.sort(BY_END);
    ByteBuffer bytes = ByteBuffer.allocate(batch.size() * BYTES);
    for (Timed row : batch) {
      bytes
          .putLong(row.end())
          .putLong(row.nanos())
          .putInt(row.number())
          .putInt(row.users())
          .putInt(row.engine());
    }
    batch.clear();
    try {
      if (spool == null) {
        spool =
            FileChannel.open(Files.createTempFile("proofload", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      for (bytes.flip(); bytes.hasRemaining(); ) {
        spool.write(bytes);
      }
      batchEnds.add(spool.position());
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  @Override
  public void close() {
    try {
      if (spool != null) {
        spool.close();
      }
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  private static BadInput trouble(IOException e) {
    return new BadInput(
        "Cannot sort the rows in %s: %s. It needs 28 bytes for each row there."
            .formatted(System.getProperty("java.io.tmpdir"), FileTrouble.of(e)),
        e);
  }

  /** Reads one batch back. */
  private static final class Cursor {
    private final FileChannel file;
    private final long end;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFERED * BYTES).limit(0);
    private long position;
    private Timed head;

    Cursor(FileChannel file, long from, long end) {
      this.file = file;
      this.position = from;
      this.end = end;
      head = read();
    }

    Timed head() {
      return head;
    }

    boolean advance() {
      boolean more = bytes.hasRemaining() || position < end;
      if (more) {
        head = read();
      }
      return more;
    }

    private Timed read() {
      if (!bytes.hasRemaining()) {
        bytes.clear().limit((int) Math.min(bytes.capacity(), end - position));
        try {
          while (bytes.hasRemaining()) {
            position += file.read(bytes, position);
          }
        } catch (IOException e) {
          throw trouble(e);
        }
        bytes.flip();
      }
      return new Timed(
          bytes.getLong(), bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.getInt());
    }
  }
}
