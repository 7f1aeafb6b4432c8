package dev.proofload.importers.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** JMeter's results, as CSV or XML. */
public final class JtlImporter {
  /** An angle bracket, after any byte order mark and space. */
  private static final Pattern XML = Pattern.compile("[\\s\\x00\\x80-\\xff]*<");

  private JtlImporter() {}

  /** {@code timeFormat} is the timestamps' pattern, or empty to detect it. */
  public static ImportedLog read(Path file, String timeFormat) {
    TransactionLabels transactions = new TransactionLabels();
    ImportedLog log = read(file, new TimestampParser(timeFormat), transactions);
    if (!transactions.learnedLate()) {
      return log;
    }
    log.close();
    return read(file, new TimestampParser(timeFormat), transactions);
  }

  private static ImportedLog read(
      Path file, TimestampParser timestamps, TransactionLabels transactions) {
    boolean xml = isXml(file);
    return ImportedLog.timed(
        file,
        "jtl",
        "there are no results. Give the file that JMeter wrote with -l.",
        rows -> {
          JtlSamples samples = new JtlSamples(rows, timestamps, transactions);
          if (xml) {
            JtlXml.read(file, samples);
          } else {
            JtlCsv.read(file, samples);
          }
          return samples.finish();
        });
  }

  private static boolean isXml(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return XML.matcher(new String(in.readNBytes(200), ISO_8859_1)).lookingAt();
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }
}
