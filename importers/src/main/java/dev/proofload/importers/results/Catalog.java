package dev.proofload.importers.results;

import dev.proofload.Result.ErrorCount;
import dev.proofload.engine.Names;
import dev.proofload.figures.MethodName;
import dev.proofload.figures.Methods;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outcomes.End;
import dev.proofload.figures.Window;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Numbers;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into figures. A row's text is masked, capped as in a run, and kept once under a
 * number, so that a row is only numbers while it waits to be sorted.
 */
final class Catalog {
  private static final Secrets NONE_KNOWN = each -> {};
  private static final int LONGEST_SAMPLE = 300;

  /** Far beyond what is kept of a text, so that no secret is halved before it is masked. */
  private static final int LONGEST_READ = 4000;

  private record Key(
      String step, boolean group, @Nullable MethodName method, String error, boolean inherited) {}

  private record Sort(Key key, @Nullable ErrorCount error) {}

  private final Names steps = Names.ofSteps();
  private final Names methodParts = new Names(2 * Methods.MOST, "(other)");
  private final Methods methods = new Methods();
  private final Map<String, Names> kinds = new HashMap<>();
  private final Map<Key, Integer> numbers = new HashMap<>();
  private final List<Sort> sorts = new ArrayList<>();
  private final Set<String> groups = new HashSet<>();
  private boolean anyLeaf;
  private boolean anyFailed;
  private long negativeTimes;

  /** A row with a negative time is left out, unless that would hide a failure. */
  boolean accepts(Row row) {
    negativeTimes += row.nanos() < 0 ? 1 : 0;
    return row.nanos() >= 0 || row.error() != null;
  }

  boolean isEmpty() {
    return sorts.isEmpty();
  }

  String whyEmpty(String withNoRows) {
    return negativeTimes > 0 ? "every row has a negative time. Check the column." : withNoRows;
  }

  /** The number of all rows that differ from this one only in time. */
  int number(Row row) {
    String step = admit(steps, row.name());
    Row.Trouble trouble = row.error();
    String kind =
        trouble == null
            ? ""
            : admit(kinds.computeIfAbsent(step, key -> Names.ofErrors()), trouble.kind());
    anyLeaf |= !row.group();
    if (row.group()) {
      groups.add(step);
    }
    anyFailed |= trouble != null;
    return numbers.computeIfAbsent(
        new Key(
            step,
            row.group(),
            row.method() == null ? null : safe(row.method()),
            kind,
            trouble != null && trouble.inherited()),
        key -> {
          sorts.add(
              new Sort(
                  key,
                  trouble == null ? null : new ErrorCount(step, kind, 1, sample(trouble), null)));
          return sorts.size() - 1;
        });
  }

  /**
   * Counts a row. A leaf is an iteration too, and so is a failure that only a group shows. Call it
   * only once all rows have their numbers.
   */
  void count(int number, long nanos, Window window) {
    Sort sort = sorts.get(number);
    boolean group = sort.key().group() && anyLeaf;
    // The other tool's figures hold its failures' times, which is what we do for a timeout.
    End end = sort.error() == null ? End.OK : nanos < 0 ? End.FAILED : End.TIMED_OUT;
    long time = Math.max(0, nanos);
    Outcomes step = window.step(sort.key().step(), group);
    step.add(end, time, time, time);
    step.complete(1);
    if (group) {
      if (sort.error() != null && !sort.key().inherited()) {
        window.started().add(End.FAILED, 0, 0, 0);
        window.error(sort.error());
      }
      return;
    } else if (anyLeaf && groups.contains(sort.key().step())) {
      step.markAsRequest();
    }
    window.started().add(end, time, time, time);
    if (sort.error() == null) {
      window.started().complete(1);
    } else {
      window.error(sort.error());
    }
    if (sort.key().method() != null) {
      window.methods().of(sort.key().method()).add(time, time);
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

  private static String admit(Names names, String text) {
    return names.admit(Text.shorten(text, LONGEST_READ), NONE_KNOWN);
  }

  private static String sample(Row.Trouble trouble) {
    return trouble.message().isBlank() ? "no message" : quote(trouble.message(), LONGEST_SAMPLE);
  }

  /** A file's text, fit to keep or show. */
  static String quote(String text, int most) {
    return Text.shorten(
        Text.plain(Redaction.ofSecrets(Text.shorten(text, LONGEST_READ), NONE_KNOWN)), most);
  }
}
