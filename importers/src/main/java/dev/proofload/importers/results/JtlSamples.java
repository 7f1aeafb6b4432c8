package dev.proofload.importers.results;

import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What JMeter's samples mean, in either of its formats. */
final class JtlSamples {
  private static final String TRANSACTION = "Number of samples in transaction";
  private static final String NOT_HTTP = "Non HTTP response code: ";
  private static final Pattern STATUS = Pattern.compile("[1-5]\\d\\d");
  private static final Pattern PART = Pattern.compile("(-\\d++)++");
  private static final int MOST_THREADS = 100_000;

  /** The fields that we read, by their CSV and XML names. */
  enum Field {
    START("timeStamp", "ts"),
    ELAPSED("elapsed", "t"),
    LABEL("label", "lb"),
    CODE("responseCode", "rc"),
    MESSAGE("responseMessage", "rm"),
    THREAD("threadName", "tn"),
    SUCCESS("success", "s"),
    FAILURE("failureMessage", ""),
    USERS("allThreads", "na"),
    COUNT("SampleCount", "sc");

    final String column;
    final String attribute;

    Field(String column, String attribute) {
      this.column = column;
      this.attribute = attribute;
    }
  }

  /** A sample's fields, each empty if the file has none. */
  interface Sample extends Function<Field, String> {
    default boolean isTransaction() {
      return apply(Field.MESSAGE).startsWith(TRANSACTION);
    }
  }

  /** One of JMeter's threads, and its latest request. */
  private static final class Worker {
    int number;
    String label = "";
    long start;
    long end;
    boolean hasParts;
  }

  private final TimedRows rows;
  private final Timestamps timestamps;
  private final Map<String, Worker> threads = new HashMap<>();
  private long parts;

  JtlSamples(TimedRows rows, Timestamps timestamps) {
    this.rows = rows;
    this.timestamps = timestamps;
  }

  /** Counts a redirect or an embedded resource, whose request's time already holds it. */
  void skipPart() {
    parts++;
  }

  /** With {@code flat}, a request's parts follow it as rows of their own. */
  void add(Sample sample, boolean flat, Place place) {
    long start = timestamps.micros(sample.apply(Field.START), place);
    long nanos = place.millis("the elapsed time", sample.apply(Field.ELAPSED));
    String label = sample.apply(Field.LABEL);
    boolean group = sample.isTransaction();
    String count = sample.apply(Field.COUNT);
    if (!group && !count.isBlank() && place.whole("the sample count", count) > 1) {
      throw place.mistake(
          "the row sums up %s samples, so their own times are lost. Run JMeter with a mode other than Statistical."
              .formatted(count.strip()));
    }
    Worker thread = thread(sample.apply(Field.THREAD));
    if (flat && thread != null && !group) {
      if (isPart(label, start, thread)) {
        thread.hasParts = true;
        skipPart();
        return;
      }
      thread.label = Text.shorten(label, 500);
      thread.start = start;
      thread.end = start + nanos / 1000;
      thread.hasParts = false;
    }
    String users = sample.apply(Field.USERS);
    int atWork =
        !users.isBlank()
            ? place.users("the number of threads", users)
            : thread == null ? 0 : TimedRows.thread(thread.number);
    Row.Trouble error = succeeded(sample, place) ? null : trouble(sample);
    rows.add(
        new Row(label.isBlank() ? "(no label)" : label, group, null, nanos, error),
        start,
        atWork,
        place);
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (parts > 0) {
      notes.add(
          "Left out: %s (redirects and embedded resources), whose requests' times hold them."
              .formatted(Numbers.count(parts, "sub-result")));
    }
    return notes;
  }

  /** JMeter names them LABEL-0, LABEL-1 and so on. One thread's requests never overlap. */
  private static boolean isPart(String label, long start, Worker thread) {
    return start >= thread.start
        && (start < thread.end || (thread.hasParts && start == thread.end))
        && label.startsWith(thread.label)
        && PART.matcher(label).region(thread.label.length(), label.length()).matches()
        && (thread.hasParts || label.equals(thread.label + "-0"));
  }

  private @Nullable Worker thread(String name) {
    Worker known = threads.get(name);
    if (known == null && !name.isEmpty() && name.length() < 200 && threads.size() < MOST_THREADS) {
      known = new Worker();
      known.number = threads.size();
      threads.put(name, known);
    }
    return known;
  }

  private static boolean succeeded(Sample sample, Place place) {
    String success = sample.apply(Field.SUCCESS).strip();
    if (!success.equalsIgnoreCase("true") && !success.equalsIgnoreCase("false")) {
      throw place.wrong("success", success, "true or false");
    }
    return success.length() == 4;
  }

  private static Row.Trouble trouble(Sample sample) {
    String code = Place.withoutPoint(sample.apply(Field.CODE).strip());
    String failure = sample.apply(Field.FAILURE);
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
    return new Row.Trouble(
        kind.isEmpty() ? "failure" : kind,
        failure.isBlank() ? sample.apply(Field.MESSAGE) : failure);
  }
}
