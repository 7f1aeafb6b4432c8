package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened in a run and that its reader should know.
 *
 * @param facts what an analysis needs of it, by name
 */
public record Event(
    Kind kind,
    String sentence,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> facts) {
  /** The fact that names the probe which saw an event. */
  public static final String PROBE = "probe";

  /** With several scenarios, the index of the one that has a {@link #STEP} or has finished. */
  public static final String SCENARIO = "scenario";

  public static final String STEP = "step";

  /** A step that a scenario says it can run. */
  public static final String DECLARED = "declared";

  /** The rule that stopped a run. */
  public static final String RULE = "rule";

  /** When a feed runs out: the part of the run after the current phase that was not done. */
  public static final String UNDONE = "undone";

  /** When, in seconds, a scenario's users had done their iterations. */
  public static final String FINISHED = "finished";

  /** For how many seconds a probe paused the target by forcing a garbage collection. */
  public static final String COLLECTED = "collected";

  /** What an event means for the result. */
  public enum Kind {
    /** Worth reading; it changes nothing. */
    NOTE,
    /** A probe's target ended or restarted. It is shown as a note, and fails a soak test. */
    RESTART,
    /** Stored in the history for the verdict or an analysis, and never shown. */
    FACT,
    /** The generator, or the set-up, is at fault: the run is invalid. */
    FAULT,
    /** Someone stopped the run: it is not complete. */
    INTERRUPTED,
    /** A rule stopped the run: it fails, and is not complete. */
    ABORTED,
    /** A feed ran out, which is a normal way for a run to end. */
    EXHAUSTED
  }

  public Event(Kind kind, String sentence, @Nullable Map<String, String> facts) {
    this.kind = kind;
    this.sentence = sentence;
    this.facts = facts == null ? Map.of() : new TreeMap<>(facts);
  }

  public Event(Kind kind, String sentence) {
    this(kind, sentence, Map.of());
  }

  /** Whether no further phase follows it. */
  public boolean endsTheRun() {
    return switch (kind) {
      case FAULT, INTERRUPTED, EXHAUSTED -> true;
      case NOTE, RESTART, FACT, ABORTED -> false;
    };
  }

  public static Event note(String sentence) {
    return new Event(Kind.NOTE, sentence);
  }

  public static Event fact(Map<String, String> facts) {
    return new Event(Kind.FACT, "", facts);
  }

  public static Event fault(String sentence) {
    return new Event(Kind.FAULT, sentence);
  }
}
