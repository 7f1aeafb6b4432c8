package dev.proofload.importers.results;

import dev.proofload.text.Text;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/**
 * The labels that are transactions somewhere in a file. JMeter marks a transaction only when it
 * completes, so one that the end of the test cut off can only be recognized by its label.
 */
final class TransactionLabels {
  private static final int MAX_LABELS = 100_000;
  private static final int MAX_LABEL_LENGTH = 500;
  private static final int HASH_MASK = (1 << 20) - 1;

  private final Set<String> labels = new HashSet<>();

  /**
   * Hashes of the labels that were looked up and not found. A collision only costs a second pass
   * over the file.
   */
  private final BitSet missed = new BitSet();

  private boolean learnedLate;

  void add(String label) {
    if (labels.size() < MAX_LABELS && labels.add(Text.shorten(label, MAX_LABEL_LENGTH))) {
      learnedLate |= missed.get(hash(label));
    }
  }

  boolean contains(String label) {
    boolean known = labels.contains(Text.shorten(label, MAX_LABEL_LENGTH));
    if (!known) {
      missed.set(hash(label));
    }
    return known;
  }

  /** Whether a row was taken for a request before its label turned out to be a transaction's. */
  boolean learnedLate() {
    return learnedLate;
  }

  private static int hash(String label) {
    return Text.shorten(label, MAX_LABEL_LENGTH).hashCode() & HASH_MASK;
  }
}
