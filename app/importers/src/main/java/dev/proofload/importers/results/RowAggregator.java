package dev.proofload.importers.results;

import dev.proofload.Result.ErrorCount;
import dev.proofload.Secrets;
import dev.proofload.metrics.MethodMetrics;
import dev.proofload.metrics.MethodName;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.NameLimiter;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates rows into metrics. A row's text is masked, limited as in a run, and stored once under
 * a type id, so that the rows that wait to be sorted hold only numbers.
 */
final class RowAggregator {
  private static final Secrets NONE_KNOWN = each -> {};
  private static final int MAX_SAMPLE_LENGTH = 300;

  /** Far more than is kept of a text, so that no secret is cut in half before it is masked. */
  private static final int MAX_READ_LENGTH = 4000;

  private record Key(
      String step, boolean group, @Nullable MethodName method, String error, boolean inherited) {}

  private record RowType(Key key, @Nullable ErrorCount error) {}

  private final NameLimiter steps = NameLimiter.ofSteps();
  private final NameLimiter methodParts = new NameLimiter(2 * MethodMetrics.MAX_METHODS, "(other)");
  private final MethodMetrics methods = new MethodMetrics();
  private final Map<String, NameLimiter> kinds = new HashMap<>();
  private final Map<Key, Integer> typeIds = new HashMap<>();
  private final List<RowType> rowTypes = new ArrayList<>();
  private final Set<String> groups = new HashSet<>();
  private boolean anyLeaf;
  private boolean anyFailed;
  private long negativeTimes;

  /** A row with a negative time is left out, unless that would hide a failure. */
  boolean accepts(LogRow row) {
    negativeTimes += row.nanos() < 0 ? 1 : 0;
    return row.nanos() >= 0 || row.error() != null;
  }

  boolean isEmpty() {
    return rowTypes.isEmpty();
  }

  String whyEmpty(String withNoRows) {
    return negativeTimes > 0 ? "every row has a negative time. Check the column." : withNoRows;
  }

  /** The id shared by all rows that differ from this one only in their times. */
  int typeId(LogRow row) {
    String step = admit(steps, row.name());
    LogRow.RowError trouble = row.error();
    String kind =
        trouble == null
            ? ""
            : admit(kinds.computeIfAbsent(step, key -> NameLimiter.ofErrors()), trouble.kind());
    anyLeaf |= !row.group();
    if (row.group()) {
      groups.add(step);
    }
    anyFailed |= trouble != null;
    return typeIds.computeIfAbsent(
        new Key(
            step,
            row.group(),
            row.method() == null ? null : safe(row.method()),
            kind,
            trouble != null && trouble.inherited()),
        key -> {
          rowTypes.add(
              new RowType(
                  key,
                  trouble == null ? null : new ErrorCount(step, kind, 1, sample(trouble), null)));
          return rowTypes.size() - 1;
        });
  }

  /**
   * Counts a row. A leaf also counts as an iteration, and so does a failure that only a group
   * shows. Call this only after all rows have their type ids.
   */
  void count(int number, long nanos, Window window) {
    RowType rowType = rowTypes.get(number);
    boolean group = rowType.key().group() && anyLeaf;
    // The other tool includes failures in its latency. Proofload does that only for timeouts, so
    // they are counted as such.
    Status status =
        rowType.error() == null ? Status.OK : nanos < 0 ? Status.FAILED : Status.TIMED_OUT;
    long time = Math.max(0, nanos);
    Outcomes step = window.step(rowType.key().step(), group);
    step.add(status, time, time, time);
    step.addCompleted(1);
    if (group) {
      if (rowType.error() != null && !rowType.key().inherited()) {
        window.started().add(Status.FAILED, 0, 0, 0);
        window.error(rowType.error());
      }
      return;
    } else if (anyLeaf && groups.contains(rowType.key().step())) {
      step.markAsRequest();
    }
    window.started().add(status, time, time, time);
    if (rowType.error() == null) {
      window.started().addCompleted(1);
    } else {
      window.error(rowType.error());
    }
    if (rowType.key().method() != null) {
      window.methods().of(rowType.key().method()).add(time, time);
    }
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (anyFailed) {
      notes.add(
          "The times and the steps' rates include failed rows, as in the tool that wrote them. A Proofload run leaves out failures other than timeouts.");
    }
    if (negativeTimes > 0) {
      notes.add(
          "Left out: %s with a negative time, as when a clock is set back. Any that failed still count as failures."
              .formatted(Numbers.count(negativeTimes, "row")));
    }
    if (!anyLeaf) {
      notes.add("The file has transactions without their requests, so each counts as a step.");
    }
    return notes;
  }

  private MethodName safe(MethodName raw) {
    MethodName name =
        new MethodName(admit(methodParts, raw.service()), admit(methodParts, raw.method()));
    methods.of(name);
    return methods.all().containsKey(name) ? name : MethodName.OTHERS;
  }

  private static String admit(NameLimiter names, String text) {
    return names.admit(Text.shorten(text, MAX_READ_LENGTH), NONE_KNOWN);
  }

  private static String sample(LogRow.RowError trouble) {
    return trouble.message().isBlank() ? "no message" : quote(trouble.message(), MAX_SAMPLE_LENGTH);
  }

  /** Masks and shortens text from the file, so that it is safe to store or show. */
  static String quote(String text, int most) {
    return Text.shorten(
        Text.plain(Redaction.ofSecrets(Text.shorten(text, MAX_READ_LENGTH), NONE_KNOWN)), most);
  }
}
