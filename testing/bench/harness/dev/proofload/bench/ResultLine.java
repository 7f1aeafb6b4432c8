package dev.proofload.bench;

import java.util.List;
import java.util.stream.Collectors;

/** A line of the table. */
record ResultLine(String work, String target, String measured, Outcome outcome) {
  enum Outcome {
    HOLDS("yes", 0),
    MISSED("**no**", 1),
    UNJUDGED("", 0),
    FAILED("**FAILED**", 3);

    final String word;
    final int status;

    Outcome(String word, int status) {
      this.word = word;
      this.status = status;
    }
  }

  ResultLine(String work, String target, String measured, boolean holds) {
    this(work, target, measured, holds ? Outcome.HOLDS : Outcome.MISSED);
  }

  static String table(List<ResultLine> lines) {
    return lines.stream()
        .map(ResultLine::markdown)
        .collect(
            Collectors.joining(
                "", "| Work | Target | Measured | Holds |\n|---|---|---|---|\n", ""));
  }

  private String markdown() {
    return "| %s | %s | %s | %s |\n".formatted(work, target, measured, outcome.word);
  }
}
