package dev.proofload.feed;

import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A CSV file's records that are not empty, split at a given separator. */
public final class CsvRecords implements AutoCloseable {
  static final int MAX_CHARACTERS = 4_000_000;
  private static final int MAX_TITLE_FIELDS = 3;

  /** Leaves room for a spreadsheet that saves all of its 1,048,576 rows. */
  private static final int MOST_EMPTY_ROWS = 1_100_000;

  private static final int MOST_EMPTY_CHARACTERS = 20_000_000;

  private final Path file;
  private final CloseableIterator<CsvRecord> records;
  private long recordLine = 1;
  private boolean quoted;
  private long firstLine;
  private long emptyRows;
  private long emptyCharacters;

  /** With {@code padded}, spaces around a value are not part of it unless they are in quotes. */
  CsvRecords(Path file, char separator, boolean padded) {
    this.file = file;
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(Columns.MAX_COLUMNS)
            .maxFieldSize(MAX_CHARACTERS)
            .maxRecordSize(MAX_CHARACTERS)
            .fieldModifier(
                new FieldModifier() {
                  @Override
                  public String modify(long line, int index, boolean inQuotes, String value) {
                    recordLine = line;
                    quoted = inQuotes;
                    return padded && !inQuotes ? value.strip() : value;
                  }
                })
            .build();
    try {
      records =
          CsvReader.builder()
              .detectBomHeader(true)
              .maxBufferSize(MAX_CHARACTERS + (1 << 16))
              .fieldSeparator(separator)
              .trimWhitespacesAroundQuotes(padded)
              .skipEmptyLines(false)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .build(handler, file)
              .iterator();
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  /** From the table's first row on, header or not, at the separator that its first rows show. */
  public static CsvRecords ofTable(Path file) {
    CsvLayout layout = CsvLayout.of(file);
    CsvRecords records = new CsvRecords(file, layout.separator(), layout.padded());
    records.firstLine = layout.line();
    return records;
  }

  /** The next record with a value in it; null at the end. */
  public @Nullable CsvRecord next() {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        // With no header, a row of data that spans lines can look like a title. Those are short.
        if (filledFields(record)
            > (record.getStartingLineNumber() < firstLine ? MAX_TITLE_FIELDS : 0)) {
          // Empty rows count only as far as they outnumber the others, as with double spacing.
          emptyRows = Math.max(0, emptyRows - 10);
          emptyCharacters = Math.max(0, emptyCharacters - 1000);
          return record;
        }
        skip(record);
      }
      // The parser reads an unclosed quote as running to the end of the file.
      if (quoted && !endsWithQuote()) {
        throw FileErrors.at(
            file,
            recordLine,
            "a quote is never closed. Close it, or double it (\"\") inside quotes.");
      }
      return null;
    } catch (CsvParseException e) {
      throw malformed(e);
    } catch (UncheckedIOException e) {
      throw FileErrors.unreadable(file, e.getCause() == null ? new IOException(e) : e.getCause());
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  private void skip(CsvRecord record) {
    emptyRows++;
    for (int i = 0; i < record.getFieldCount(); i++) {
      emptyCharacters += 1 + record.getField(i).length();
    }
    if (isMostlyEmpty()) {
      throw FileErrors.at(
          file,
          record.getStartingLineNumber(),
          "by here there are over 1,100,000 empty rows, or 20 million characters of them. Remove them.");
    }
  }

  boolean isMostlyEmpty() {
    return emptyRows > MOST_EMPTY_ROWS || emptyCharacters > MOST_EMPTY_CHARACTERS;
  }

  static int filledFields(CsvRecord record) {
    int filled = 0;
    for (int i = 0; i < record.getFieldCount(); i++) {
      filled += record.getField(i).isBlank() ? 0 : 1;
    }
    return filled;
  }

  /** The number of fields up to the last that has a value. */
  public static int width(CsvRecord record) {
    int width = record.getFieldCount();
    while (width > 0 && record.getField(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  /** Refuses a record with the replacement character, which the decoder uses for invalid bytes. */
  void checkText(CsvRecord record) {
    for (int i = 0; i < record.getFieldCount(); i++) {
      String value = record.getField(i);
      if (value.indexOf('\ufffd') >= 0 || value.indexOf(0) >= 0 || value.startsWith("PK\3\4")) {
        throw FileErrors.at(
            file,
            record.getStartingLineNumber(),
            "this is not UTF-8 text. Save the file as UTF-8 (in Excel, as \"CSV UTF-8\").");
      }
    }
  }

  private BadInput malformed(CsvParseException e) {
    String digits = String.valueOf(e.getMessage()).replaceAll("\\D", "");
    return FileErrors.at(
        file,
        digits.isEmpty() ? 1 : Long.parseLong(digits),
        String.valueOf(e.getCause()).contains("closing quote")
            ? "text follows a closing quote. Inside quotes, write a quote as \"\" (not as \\\")."
            : "the row has over 4 million characters or 10,000 values. Is a quote left open?");
  }

  private boolean endsWithQuote() throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(in.length(), 1 << 16)];
      in.seek(in.length() - tail.length);
      in.readFully(tail);
      // Trimming drops the zero bytes of UTF-16 along with the line ends.
      return new String(tail, StandardCharsets.ISO_8859_1).trim().endsWith("\"");
    }
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }
}
