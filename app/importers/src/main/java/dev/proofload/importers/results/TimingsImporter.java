package dev.proofload.importers.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.metrics.MethodName;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Numbers;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log of method calls: {@code dateTime=…;service=…;method=…;duration=…;}. It is read field by
 * field, since one line may hold any number of records.
 */
public final class TimingsImporter {
  private static final String TIME = "datetime";
  private static final List<String> REQUIRED = List.of("service", "method", "duration");
  private static final String RECORD_FORMAT = "dateTime=…;service=…;method=…;duration=…;";
  private static final Pattern KEY =
      Pattern.compile("(?i)(?<![\\w.])(datetime|service|method|duration) *=");
  private static final int MAX_FIELD_LENGTH = 1 << 16;

  private final Path file;
  private final TimeUnit unit;
  private final TimestampParser timestamps;
  private final TimedRows rows;
  private final Map<String, String> fields = new HashMap<>();
  private long line = 1;
  private long recordLine = 1;
  private boolean lineHasField;
  private boolean lineHasText;
  private long otherLines;
  private boolean anyTime;

  /** Whether durations end in a semicolon here, so that one without it has been cut. */
  private boolean closesDurations;

  private TimingsImporter(Path file, TimeUnit unit, TimestampParser timestamps, TimedRows rows) {
    this.file = file;
    this.unit = unit;
    this.timestamps = timestamps;
    this.rows = rows;
  }

  /**
   * {@code unit} is that of the durations. {@code timeFormat} is the timestamps' pattern, or empty
   * to detect it.
   */
  public static ImportedLog read(Path file, TimeUnit unit, String timeFormat) {
    TimestampParser timestamps = new TimestampParser(timeFormat);
    return ImportedLog.timed(
        file,
        "timings",
        "there are no records. Give a UTF-8 log of records such as " + RECORD_FORMAT,
        rows -> new TimingsImporter(file, unit, timestamps, rows).read());
  }

  private List<String> read() {
    try (Reader in = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      StringBuilder field = new StringBuilder();
      char[] buffer = new char[1 << 16];
      char previous = 0;
      boolean mayHoldValue = false;
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        for (int i = 0; i < read; previous = buffer[i++]) {
          char next = buffer[i];
          if (next == ';' || next == '\r' || (next == '\n' && previous != '\r')) {
            take(mayHoldValue ? field.toString().strip() : "", next == ';');
            field.setLength(0);
            mayHoldValue = false;
            continue;
          } else if (next == '\ufeff' || (next <= ' ' && field.isEmpty())) {
            continue;
          }
          lineHasText = true;
          mayHoldValue |= next == '=' || next == ':';
          if (field.append(next).length() > MAX_FIELD_LENGTH) {
            throw here()
                .error("a field has over 65,536 characters. Give records such as " + RECORD_FORMAT);
          }
        }
      }
      finish(field.toString().strip());
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
    return notes();
  }

  private void finish(String rest) {
    if (closesDurations && !rest.isEmpty() && (lineHasField || "dateTime".startsWith(rest))) {
      throw here()
          .error("the last record has no closing ';'. If the file was cut short, remove it.");
    }
    take(rest, false);
    if (!fields.isEmpty()) {
      emit();
    }
  }

  /** Takes the text up to a semicolon, or else up to the end of a line. */
  private void take(String text, boolean closed) {
    if (!text.isEmpty()) {
      findFields(text, closed);
    }
    if (!closed) {
      endLine();
    }
  }

  private void findFields(String text, boolean closed) {
    Matcher key = KEY.matcher(text);
    boolean found = text.contains("=") && key.find();
    // Text before a key is a logger's prefix, or a timestamp without its key.
    String before = found ? text.substring(0, key.start()) : text;
    if (!before.isEmpty()) {
      Matcher time = TimestampParser.dateTimeMatcher(before);
      if (found ? !key.group(1).equalsIgnoreCase(TIME) && time.find() : closed && time.matches()) {
        put(TIME, time.group());
      }
    }
    while (found) {
      String name = key.group(1).toLowerCase(Locale.ROOT);
      int from = key.end();
      found = text.indexOf('=', from) >= 0 && key.find();
      put(name, text.substring(from, found ? key.start() : text.length()).strip());
      if (name.equals("duration")) {
        closesDurations = closed && !found;
      }
    }
  }

  private void put(String name, String value) {
    if (fields.containsKey(name)) {
      emit();
    }
    if (fields.isEmpty()) {
      recordLine = line;
    }
    fields.put(name, value);
    lineHasField = true;
  }

  private void endLine() {
    if (!fields.isEmpty() && fields.keySet().containsAll(REQUIRED)) {
      emit();
    }
    otherLines += lineHasText && !lineHasField ? 1 : 0;
    lineHasText = false;
    lineHasField = false;
    line++;
  }

  private void emit() {
    LogLine place = new LogLine(file, recordLine);
    MethodName method = new MethodName(required("service", place), required("method", place));
    long nanos = place.time("the duration", required("duration", place), unit);
    String time = fields.get(TIME);
    anyTime |= time != null;
    long end = time == null ? timestamps.latest() : timestamps.micros(time, place);
    rows.add(
        new LogRow(method.toString(), false, method, nanos, null),
        end - Math.max(0, nanos) / 1000,
        0,
        LogGenerators.Id.ONLY,
        place);
    fields.clear();
  }

  private String required(String name, LogLine place) {
    String value = fields.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw place.error(
          "a record has no %s. Fix it, or remove it if the file was cut short.".formatted(name));
    }
    return value;
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    notes.add(
        "The log does not say which call was inside which, so each is a step, and its self time is its whole time.");
    if (otherLines > 0) {
      notes.add("Left out: %s with no record.".formatted(Numbers.count(otherLines, "line")));
    }
    if (!anyTime) {
      notes.add("No record has a time, so the rates and the length of the run mean nothing.");
    }
    return notes;
  }

  private LogLine here() {
    return new LogLine(file, line);
  }
}
