package dev.proofload.demo.dialer;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;

/** Which operators are at work, free, or on a call. */
public interface OperatorBoard {
  /** A customer who has been put through. */
  record Line(long number, String customer) {}

  void logIn(String operator);

  void logOut(String operator);

  void setReady(String operator);

  Optional<Line> lineOf(String operator);

  boolean anyFree();

  /** Gives the call to whoever has been free the longest, if anyone is. */
  boolean connect(Line line);

  /**
   * The number of free operators, plus the busy ones expected to be free by the time a customer
   * answers.
   */
  double expectedFree();

  /** Keeps it all in memory. */
  final class InMemory implements OperatorBoard {
    private static final double SOON_FREE = 0.05;

    private final Set<String> present = new HashSet<>();
    private final SequencedSet<String> free = new LinkedHashSet<>();
    private final Map<String, Line> lines = new HashMap<>();

    @Override
    public synchronized void logIn(String operator) {
      present.add(operator);
    }

    @Override
    public synchronized void logOut(String operator) {
      present.remove(operator);
      free.remove(operator);
      lines.remove(operator);
    }

    @Override
    public synchronized void setReady(String operator) {
      lines.remove(operator);
      free.add(operator);
    }

    @Override
    public synchronized Optional<Line> lineOf(String operator) {
      return Optional.ofNullable(lines.get(operator));
    }

    @Override
    public synchronized boolean anyFree() {
      return !free.isEmpty();
    }

    @Override
    public synchronized boolean connect(Line line) {
      if (free.isEmpty()) {
        return false;
      }
      lines.put(free.removeFirst(), line);
      return true;
    }

    @Override
    public synchronized double expectedFree() {
      return free.size() + SOON_FREE * (present.size() - free.size());
    }
  }
}
