package dev.proofload.importers.results;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.proofload.Interval;
import dev.proofload.feed.CsvRecords;
import dev.proofload.figures.Window;
import dev.proofload.store.FileTrouble;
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
public final class XsTest {
  private static final int COLUMNS = 7;
  private static final int MOST_LEVELS = 1000;
  private static final Row.Trouble THREW = new Row.Trouble("exception", "");

  private record Level(int users, double seconds, Window window) implements Phase {
    @Override
    public void replay(Consumer<Interval> history) {
      history.accept(Phase.interval(0, seconds, users, window));
    }
  }

  private final Catalog catalog = new Catalog();
  private final Map<List<Long>, Level> levels = new LinkedHashMap<>();
  private int latest;

  /** The last row so far, if it looks cut inside its number of users, as 15 to 1. */
  private @Nullable Place cutShort;

  private XsTest() {}

  public static Log read(Path file) {
    XsTest log = new XsTest();
    try (CsvRecords records = CsvRecords.ofTable(file)) {
      boolean first = true;
      for (CsvRecord record = records.next(); record != null; record = records.next()) {
        if (!first || !isHeader(record)) {
          log.add(record, new Place(file, record.getStartingLineNumber()));
        }
        first = false;
      }
      if (log.catalog.isEmpty()) {
        throw new Place(file, 1)
            .mistake(log.catalog.whyEmpty("there are no results. Give XSTest's test.log."));
      } else if (log.cutShort != null) {
        throw log.cutShort.mistake("the number of users is cut short. Mend or remove the row.");
      }
      Instant written = Files.getLastModifiedTime(file).toInstant();
      return new Log(
          file, "xstest", written, List.copyOf(log.levels.values()), log.catalog.notes());
    } catch (IOException e) {
      throw FileTrouble.unreadable(file, e);
    }
  }

  /** XSTest writes none, but people add one. */
  private static boolean isHeader(CsvRecord record) {
    return CsvRecords.width(record) == COLUMNS
        && record.getFields().stream().noneMatch(name -> name.strip().matches("[\\d.,]+"));
  }

  private void add(CsvRecord record, Place place) {
    if (CsvRecords.width(record) != COLUMNS) {
      throw place.mistake(
          "XSTest's rows have 7 values, and this has %s. Give its test.log; if that was cut short, remove this row."
              .formatted(CsvRecords.width(record)));
    }
    String result = Place.withoutPoint(record.getField(0).strip());
    if (!result.equals("0") && !result.equals("1")) {
      throw place.wrong("the result", result, "0 or 1");
    }
    long nanos = place.millis("the test's time", record.getField(1));
    long length = place.time("the level's minutes", record.getField(5), TimeUnit.MINUTES);
    int users = place.users("the number of users", record.getField(6));
    if (users == 0 || length <= 0) {
      throw place.mistake("the level has no users, or no length. Mend or remove the row.");
    }
    int known = levels.size();
    Level level =
        levels.computeIfAbsent(
            List.of((long) users, length), key -> new Level(users, length / 1e9, new Window()));
    if (levels.size() > MOST_LEVELS) {
      throw place.mistake("there are over 1,000 levels. Split the file.");
    }
    boolean halved =
        levels.size() > known && users < latest && ("" + latest).startsWith("" + users);
    cutShort = halved ? place : null;
    latest = users;
    Row row = new Row("test", false, null, nanos, result.equals("0") ? null : THREW);
    if (catalog.accepts(row)) {
      catalog.count(catalog.number(row), nanos, level.window());
    }
  }
}
