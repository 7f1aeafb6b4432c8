package dev.proofload.importers.results;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.proofload.feed.CsvRecords;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * XSTest's log: result, milliseconds, free memory, total memory, agent, minutes, users. Its rows
 * have no timestamps, so each level of users is a phase with one interval.
 */
public final class XsTestImporter {
  private static final int COLUMNS = 7;
  private static final int MAX_LEVELS = 1000;
  private static final LogRow.RowError THREW = new LogRow.RowError("exception", "");

  private record Level(int users, double seconds, Window window) implements LogPhase {
    @Override
    public void replay(Consumer<Interval> history) {
      history.accept(LogPhase.interval(0, seconds, users, window));
    }
  }

  private final RowAggregator aggregator = new RowAggregator();
  private final Map<List<Long>, Level> levels = new LinkedHashMap<>();
  private int latest;

  /** The last row so far, if its number of users looks truncated, as from 15 to 1. */
  private @Nullable LogLine cutShort;

  private XsTestImporter() {}

  public static ImportedLog read(Path file) {
    XsTestImporter log = new XsTestImporter();
    try (CsvRecords records = CsvRecords.ofTable(file)) {
      boolean first = true;
      for (CsvRecord record = records.next(); record != null; record = records.next()) {
        if (!first || !isHeader(record)) {
          log.add(record, new LogLine(file, record.getStartingLineNumber()));
        }
        first = false;
      }
      if (log.aggregator.isEmpty()) {
        throw new LogLine(file, 1)
            .error(log.aggregator.whyEmpty("there are no results. Give XSTest's test.log."));
      } else if (log.cutShort != null) {
        throw log.cutShort.error("the number of users is cut short. Fix or remove the row.");
      }
      Instant written = Files.getLastModifiedTime(file).toInstant();
      return new ImportedLog(
          file, "xstest", written, List.copyOf(log.levels.values()), log.aggregator.notes());
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  /** XSTest writes no header, but people add one. */
  private static boolean isHeader(CsvRecord record) {
    return CsvRecords.width(record) == COLUMNS
        && record.getFields().stream().noneMatch(name -> name.strip().matches("[\\d.,]+"));
  }

  private void add(CsvRecord record, LogLine place) {
    if (CsvRecords.width(record) != COLUMNS) {
      throw place.error(
          "XSTest's rows have 7 values, and this has %s. Give its test.log; if that was cut short, remove this row."
              .formatted(CsvRecords.width(record)));
    }
    String result = LogLine.withoutPoint(record.getField(0).strip());
    if (!result.equals("0") && !result.equals("1")) {
      throw place.badValue("the result", result, "0 or 1");
    }
    long nanos = place.millis("the test's time", record.getField(1));
    long length = place.time("the level's minutes", record.getField(5), TimeUnit.MINUTES);
    int users = place.users("the number of users", record.getField(6));
    if (users == 0 || length <= 0) {
      throw place.error("the level has no users, or no length. Fix or remove the row.");
    }
    int known = levels.size();
    Level level =
        levels.computeIfAbsent(
            List.of((long) users, length), key -> new Level(users, length / 1e9, new Window()));
    if (levels.size() > MAX_LEVELS) {
      throw place.error("there are over 1,000 levels. Split the file.");
    }
    boolean halved =
        levels.size() > known && users < latest && ("" + latest).startsWith("" + users);
    cutShort = halved ? place : null;
    latest = users;
    LogRow row = new LogRow("test", false, null, nanos, result.equals("0") ? null : THREW);
    if (aggregator.accepts(row)) {
      aggregator.count(aggregator.typeId(row), nanos, level.window());
    }
  }
}
