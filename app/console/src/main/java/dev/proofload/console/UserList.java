package dev.proofload.console;

import dev.proofload.metrics.UserStatus;
import dev.proofload.report.Table;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A run's users at one moment. A browser gets one page of them, however many they are. */
final class UserList {
  private static final int PAGE_SIZE = 25;
  private static final Map<String, Comparator<UserStatus>> ORDERS =
      Map.of(
          "errors", Comparator.comparing(user -> user.lastError().isEmpty()),
          "iterations", Comparator.comparingLong(UserStatus::iterations),
          "time", Comparator.comparingDouble(UserStatus::seconds).reversed());

  /** One page, counted from 0. */
  record Page(String census, String range, int page, int pages, Table table) {}

  private record Query(String search, String order) {}

  private final List<UserStatus> users;
  private final String summary;
  private Query query = new Query("", "");
  private List<UserStatus> matching;

  UserList(List<UserStatus> users) {
    this.users = users;
    this.matching = users;
    Map<String, long[]> states = new TreeMap<>();
    for (UserStatus user : users) {
      int space = user.state().indexOf(' ');
      String word = space < 0 ? user.state() : user.state().substring(0, space);
      states.computeIfAbsent(word, key -> new long[1])[0]++;
    }
    long failing = users.stream().filter(user -> !user.lastError().isEmpty()).count();
    summary =
        Numbers.count(users.size(), "user")
            + states.entrySet().stream()
                .map(state -> " · " + Numbers.count(state.getValue()[0]) + " " + state.getKey())
                .collect(Collectors.joining())
            + (failing > 0 ? " · " + Numbers.count(failing) + " with an error" : "");
  }

  synchronized Page page(String search, String order, int asked) {
    Query next = new Query(search.strip().toLowerCase(Locale.ROOT), order);
    if (!next.equals(query)) {
      query = next;
      matching =
          users.stream()
              .filter(user -> matches(user, next.search()))
              .sorted(ORDERS.getOrDefault(order, Comparator.comparingInt(UserStatus::id)))
              .toList();
    }
    int pages = Math.max(1, Math.ceilDiv(matching.size(), PAGE_SIZE));
    int page = Math.clamp(asked, 0, pages - 1);
    int from = page * PAGE_SIZE;
    int to = Math.min(matching.size(), from + PAGE_SIZE);
    String range =
        matching.isEmpty()
            ? "none"
            : "%s–%s of %s"
                .formatted(
                    Numbers.count(from + 1), Numbers.count(to), Numbers.count(matching.size()));
    return new Page(
        summary, range, page, pages, ResultTables.users(matching.subList(from, to).stream()));
  }

  private static boolean matches(UserStatus user, String search) {
    return search.isEmpty()
        || search.equals(Integer.toString(user.id()))
        || String.join("\n", user.scenario(), user.state(), user.lastError())
            .toLowerCase(Locale.ROOT)
            .contains(search);
  }
}
