package dev.proofload.figures;

/** Something that happened in a run and that its reader should know. */
public record Event(Kind kind, String sentence) {
  /** What an event means for the result. */
  public enum Kind {
    /** Worth reading; it changes nothing. */
    NOTE,
    /** The generator, or the set-up, is at fault: the run is invalid. */
    FAULT,
    /** Someone stopped the run: it is not complete. */
    INTERRUPTED,
    /** A rule stopped the run: it fails, and is not complete. */
    ABORTED,
    /** A feed ran out, which is a proper end. */
    EXHAUSTED
  }

  public static Event note(String sentence) {
    return new Event(Kind.NOTE, sentence);
  }

  public static Event fault(String sentence) {
    return new Event(Kind.FAULT, sentence);
  }
}
