package dev.proofload.importers.results;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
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
final class RowSorter implements AutoCloseable {
  static final int BATCH_ROWS = 1 << 18;
  private static final int ROW_BYTES = 28;
  private static final int BUFFERED_ROWS = 1 << 10;
  private static final Comparator<PackedRow> BY_END = Comparator.comparingLong(PackedRow::end);

  /**
   * A row as numbers.
   *
   * @param end in microseconds since 1970
   * @param typeId in the catalog
   * @param engine the number of the one that counted the users
   */
  record PackedRow(long end, long nanos, int typeId, int users, int engine) {}

  private final int batchSize;
  private final List<PackedRow> batch = new ArrayList<>();
  private final List<Long> batchEnds = new ArrayList<>();
  private @Nullable FileChannel spool;

  RowSorter(int batch) {
    batchSize = batch;
  }

  void add(PackedRow row) {
    batch.add(row);
    if (batch.size() == batchSize) {
      spill();
    }
  }

  void forEach(Consumer<PackedRow> each) {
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
    ByteBuffer bytes = ByteBuffer.allocate(batch.size() * ROW_BYTES);
    for (PackedRow row : batch) {
      bytes
          .putLong(row.end())
          .putLong(row.nanos())
          .putInt(row.typeId())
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
      throw ioError(e);
    }
  }

  @Override
  public void close() {
    try {
      if (spool != null) {
        spool.close();
      }
    } catch (IOException e) {
      throw ioError(e);
    }
  }

  private static BadInput ioError(IOException e) {
    return new BadInput(
        "Cannot sort the rows in %s: %s. It needs 28 bytes for each row there."
            .formatted(System.getProperty("java.io.tmpdir"), FileErrors.of(e)),
        e);
  }

  /** Reads one batch back. */
  private static final class Cursor {
    private final FileChannel file;
    private final long end;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFERED_ROWS * ROW_BYTES).limit(0);
    private long position;
    private PackedRow head;

    Cursor(FileChannel file, long from, long end) {
      this.file = file;
      this.position = from;
      this.end = end;
      head = read();
    }

    PackedRow head() {
      return head;
    }

    boolean advance() {
      boolean more = bytes.hasRemaining() || position < end;
      if (more) {
        head = read();
      }
      return more;
    }

    private PackedRow read() {
      if (!bytes.hasRemaining()) {
        bytes.clear().limit((int) Math.min(bytes.capacity(), end - position));
        try {
          while (bytes.hasRemaining()) {
            position += file.read(bytes, position);
          }
        } catch (IOException e) {
          throw ioError(e);
        }
        bytes.flip();
      }
      return new PackedRow(
          bytes.getLong(), bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.getInt());
    }
  }
}
