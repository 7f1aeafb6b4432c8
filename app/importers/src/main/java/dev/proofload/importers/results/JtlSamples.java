package dev.proofload.importers.results;

import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Interprets JMeter's samples, from either of its formats. */
final class JtlSamples {
  private static final String TRANSACTION = "Number of samples in transaction";
  private static final String NONE_FAILED = "number of failing samples : 0";
  private static final String NOT_HTTP = "Non HTTP response code: ";
  private static final Pattern STATUS = Pattern.compile("[1-5]\\d\\d");
  private static final Pattern PART = Pattern.compile("(-\\d++)++");
  private static final int MAX_THREADS = 100_000;

  /** The fields that we read, by their names as a CSV column, an XML attribute and a Java field. */
  enum Field {
    START("timeStamp", "ts", "timeStamp"),
    ELAPSED("elapsed", "t", "elapsedTime"),
    IDLE("IdleTime", "it", "idleTime"),
    LABEL("label", "lb", "label"),
    CODE("responseCode", "rc", "responseCode"),
    MESSAGE("responseMessage", "rm", "responseMessage"),
    THREAD("threadName", "tn", "threadName"),
    TYPE("dataType", "dt", "dataType"),
    SUCCESS("success", "s", "success"),
    FAILURE("failureMessage", "", "failureMessage"),
    USERS("allThreads", "na", "allThreads"),
    HOST("Hostname", "hn", ""),
    COUNT("SampleCount", "sc", "sampleCount");

    final String column;
    final String attribute;
    final String element;

    Field(String column, String attribute, String element) {
      this.column = column;
      this.attribute = attribute;
      this.element = element;
    }
  }

  interface Sample {
    /** Null if the file does not have the field. */
    @Nullable String saved(Field field);

    default String get(Field field) {
      return Objects.requireNonNullElse(saved(field), "");
    }

    /** JMeter saves a transaction that was cut off with an empty message and data type. */
    default boolean looksCutOff() {
      return "".equals(saved(Field.MESSAGE)) && "".equals(saved(Field.TYPE));
    }
  }

  /** A row with its start and end in microseconds, as {@link TimedRows} takes it. */
  private record PendingRow(
      LogRow row, long start, long end, int users, LogGenerators.Id engine, LogLine place) {
    boolean holds(PendingRow inner) {
      return inner.start >= start && (inner.start < end || inner.end <= end);
    }
  }

  /** One of JMeter's threads, and its latest request. */
  private static final class JmeterThread {
    int number;
    LogGenerators.Id engine = LogGenerators.Id.ONLY;
    String label = "";
    long start;
    long end;
    boolean hasParts;
    boolean looksCutOff;
    long latestFailure = Long.MIN_VALUE;

    /** A failed transaction, until the rows after it show whether a sample failed inside it. */
    @Nullable PendingRow undecided;
  }

  private final TimedRows rows;
  private final TimestampParser timestamps;
  private final TransactionLabels transactions;
  private final Map<String, JmeterThread> threads = new HashMap<>();
  private final JmeterThread unnamed = new JmeterThread();
  private long parts;
  private long controlCharacters;

  JtlSamples(TimedRows rows, TimestampParser timestamps, TransactionLabels transactions) {
    this.rows = rows;
    this.timestamps = timestamps;
    this.transactions = transactions;
  }

  /**
   * A request often has the same label as its transaction, but unlike it has a message or a data
   * type.
   */
  boolean isTransaction(Sample sample) {
    String message = sample.get(Field.MESSAGE);
    if (message.startsWith(TRANSACTION)) {
      transactions.add(sample.get(Field.LABEL));
      return true;
    }
    return message.isBlank()
        && sample.get(Field.TYPE).isBlank()
        && transactions.contains(sample.get(Field.LABEL));
  }

  /**
   * Recognizes an unfinished transaction by a nested sample that is not named like a sub-result.
   */
  void noteNesting(Sample outer, Sample inner) {
    if (outer.looksCutOff() && !isNamedAsPart(inner.get(Field.LABEL), outer.get(Field.LABEL))) {
      transactions.add(outer.get(Field.LABEL));
    }
  }

  void replacedControls(long count) {
    controlCharacters = count;
  }

  /**
   * Counts a sub-result (a redirect or an embedded resource), whose time is already included in its
   * request's.
   */
  void skipPart() {
    parts++;
  }

  /** With {@code flat}, a request's sub-results follow it as separate rows. */
  void add(Sample sample, boolean flat, LogLine place) {
    long start = timestamps.micros(sample.get(Field.START), place);
    long nanos = place.millis("the elapsed time", sample.get(Field.ELAPSED));
    String label = sample.get(Field.LABEL);
    boolean group = isTransaction(sample);
    String count = sample.get(Field.COUNT);
    if (!group && !count.isBlank() && place.integer("the sample count", count) > 1) {
      throw place.error(
          "the row sums up %s samples, so their own times are lost. Run JMeter with a mode other than Statistical."
              .formatted(count.strip()));
    }
    long end = start + Math.max(0, nanos) / 1000;
    JmeterThread thread = thread(sample);
    if (flat && thread != null && !group) {
      if (isPart(label, start, thread)) {
        thread.hasParts = true;
        skipPart();
        return;
      } else if (thread.looksCutOff
          && start >= thread.start
          && start < thread.end
          && end <= thread.end) {
        transactions.add(thread.label);
      }
      thread.label = Text.shorten(label, 500);
      thread.start = start;
      thread.end = end;
      thread.hasParts = false;
      thread.looksCutOff = sample.looksCutOff();
    }
    String users = sample.get(Field.USERS);
    int activeUsers =
        !users.isBlank()
            ? place.users("the number of threads", users)
            : thread == null ? 0 : TimedRows.thread(thread.number);
    LogRow.RowError error = succeeded(sample, place) ? null : errorOf(sample);
    LogRow row = new LogRow(label.isBlank() ? "(no label)" : label, group, null, nanos, error);
    LogGenerators.Id engine = thread == null ? engine(sample) : thread.engine;
    if (error == null) {
      rows.add(row, start, activeUsers, engine, place);
      return;
    }
    // A transaction's time may leave out its timers, which lie between its samples.
    String idle = sample.get(Field.IDLE);
    long pauses = !group || idle.isBlank() ? 0 : Math.max(0, place.millis("the idle time", idle));
    addFailure(
        new PendingRow(row, start, end + pauses / 1000, activeUsers, engine, place),
        sample.get(Field.MESSAGE).endsWith(NONE_FAILED),
        thread == null ? unnamed : thread);
  }

  /**
   * Counts each failure once: a transaction's failure counts only if no row inside it failed.
   * Depending on JMeter's settings, those rows come before it, after it, or not at all.
   */
  private void addFailure(PendingRow failed, boolean samplesPassed, JmeterThread thread) {
    PendingRow before = thread.undecided;
    thread.undecided = null;
    if (before != null) {
      emit(before, before.holds(failed));
    }
    if (!failed.row().group() || samplesPassed) {
      emit(failed, false);
    } else if (thread.latestFailure >= failed.start()) {
      emit(failed, true);
    } else {
      thread.undecided = failed;
    }
    thread.latestFailure = failed.start();
  }

  private void emit(PendingRow entry, boolean inherited) {
    LogRow row = inherited ? entry.row().withInheritedFailure() : entry.row();
    rows.add(row, entry.start(), entry.users(), entry.engine(), entry.place());
  }

  /** Ends the reading, and gives its notes. */
  List<String> finish() {
    Stream.concat(threads.values().stream(), Stream.of(unnamed))
        .flatMap(thread -> Stream.ofNullable(thread.undecided))
        .forEach(entry -> emit(entry, false));
    List<String> notes = new ArrayList<>();
    if (controlCharacters > 0) {
      notes.add(
          "Read as white space: %s that XML forbids, such as &#x0;."
              .formatted(Numbers.count(controlCharacters, "character")));
    }
    if (parts > 0) {
      notes.add(
          "Left out: %s (redirects and embedded resources), whose requests' times hold them."
              .formatted(Numbers.count(parts, "sub-result")));
    }
    return notes;
  }

  /**
   * Whether a row is a sub-result. JMeter names those LABEL-0, LABEL-1 and so on, and one thread's
   * requests never overlap.
   */
  private static boolean isPart(String label, long start, JmeterThread thread) {
    return start >= thread.start
        && (start < thread.end || (thread.hasParts && start == thread.end))
        && isNamedAsPart(label, thread.label)
        && (thread.hasParts || label.equals(thread.label + "-0"));
  }

  private static boolean isNamedAsPart(String label, String request) {
    return label.startsWith(request)
        && PART.matcher(label).region(request.length(), label.length()).matches();
  }

  private @Nullable JmeterThread thread(Sample sample) {
    String name = sample.get(Field.THREAD);
    String host = sample.get(Field.HOST);
    // Older JMeters give the threads of all engines the same names.
    String key = host.isEmpty() ? name : host + " " + name;
    JmeterThread known = threads.get(key);
    if (known == null && !name.isEmpty() && key.length() < 400 && threads.size() < MAX_THREADS) {
      known = new JmeterThread();
      known.number = threads.size();
      known.engine = engine(sample);
      threads.put(key, known);
    }
    return known;
  }

  private static LogGenerators.Id engine(Sample sample) {
    return JtlGenerators.of(sample.get(Field.HOST), sample.get(Field.THREAD));
  }

  private static boolean succeeded(Sample sample, LogLine place) {
    String success = sample.get(Field.SUCCESS).strip();
    if (!success.equalsIgnoreCase("true") && !success.equalsIgnoreCase("false")) {
      throw place.badValue("success", success, "true or false");
    }
    return success.length() == 4;
  }

  private static LogRow.RowError errorOf(Sample sample) {
    String code = LogLine.withoutPoint(sample.get(Field.CODE).strip());
    String failure = sample.get(Field.FAILURE);
    String kind;
    if (code.startsWith(NOT_HTTP)) {
      kind = code.substring(Math.max(NOT_HTTP.length(), code.lastIndexOf('.') + 1));
    } else if (STATUS.matcher(code).matches() && code.charAt(0) >= '4') {
      kind = "HTTP " + code;
    } else if (!failure.isBlank()) {
      kind = "assertion";
    } else {
      kind = code.isEmpty() ? "failure" : "failure (code " + code + ")";
    }
    return new LogRow.RowError(
        kind.isEmpty() ? "failure" : kind, failure.isBlank() ? sample.get(Field.MESSAGE) : failure);
  }
}
