package dev.proofload.jdbc;

import dev.proofload.User;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The queries that have given any user a large result, so that no other need hold one whole. */
final class LargeQueries {
  private static final int MAX_QUERIES = 1000;

  private final Set<String> known = ConcurrentHashMap.newKeySet();

  static LargeQueries sharedBy(User user) {
    return user.shared(LargeQueries.class.getName(), LargeQueries::new);
  }

  boolean contains(String sql) {
    return known.contains(sql);
  }

  void add(String sql) {
    if (known.size() < MAX_QUERIES) {
      known.add(sql);
    }
  }
}
