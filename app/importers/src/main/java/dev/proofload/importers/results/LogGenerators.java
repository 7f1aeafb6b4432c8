package dev.proofload.importers.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The load generators that wrote a log, each of which counts only its own users. */
final class LogGenerators {
  private static final int MAX_GENERATORS = 10_000;

  /**
   * One generator. Those in the same {@code group} ran side by side, so their users add up. Two
   * groups may be the same generators under other names, so only the larger sum counts.
   */
  record Id(String name, String group) {
    static final Id ONLY = new Id("", "");
  }

  private static final class Generator {
    int group;
    long lastEnd = Long.MIN_VALUE;
  }

  private final Map<Id, Integer> numbers = new HashMap<>();
  private final Map<String, Integer> groups = new HashMap<>();
  private final List<Generator> generators = new ArrayList<>();

  /** Records the end time of one of a generator's rows, and returns the generator's number. */
  int add(Id id, long end) {
    if (!numbers.containsKey(id) && generators.size() < MAX_GENERATORS) {
      groups.putIfAbsent(id.group(), groups.size());
      Generator generator = new Generator();
      generator.group = groups.getOrDefault(id.group(), 0);
      numbers.put(id, generators.size());
      generators.add(generator);
    }
    int number = numbers.getOrDefault(id, 0);
    generators.get(number).lastEnd = Math.max(generators.get(number).lastEnd, end);
    return number;
  }

  /** Whether any users have to be added up. */
  boolean isDistributed() {
    return generators.size() > groups.size();
  }

  /** Tracks the number of users, from rows in the order of their end times. */
  final class UserCounter {
    private final int[] users = new int[generators.size()];
    private final BitSet reported = new BitSet();
    private final BitSet active = new BitSet();
    private long now;

    void add(RowSorter.PackedRow row) {
      int engine = row.engine();
      users[engine] = Math.max(reported.get(engine) ? users[engine] : 0, row.users());
      reported.set(engine);
      active.set(engine);
      now = row.end();
    }

    /** The users since the last call. An engine keeps its count between its rows. */
    int endInterval() {
      int[] sums = new int[groups.size()];
      for (int i = active.nextSetBit(0); i >= 0; i = active.nextSetBit(i + 1)) {
        Generator generator = generators.get(i);
        sums[generator.group] = Math.min(LogLine.MAX_USERS, sums[generator.group] + users[i]);
        active.set(i, isDistributed() && generator.lastEnd > now);
      }
      reported.clear();
      return Arrays.stream(sums).max().orElse(0);
    }
  }
}
