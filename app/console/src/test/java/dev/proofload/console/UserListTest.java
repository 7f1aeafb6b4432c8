package dev.proofload.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.metrics.UserStatus;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UserListTest {
  private final UserList userList =
      new UserList(
          IntStream.range(0, 10_000)
              .mapToObj(
                  id ->
                      new UserStatus(
                          id,
                          "shop",
                          id % 4 == 0 ? "running pay" : "thinking",
                          id == 77 ? 0 : 5,
                          id,
                          id == 9000 ? "pay: HTTP 503" : ""))
              .toList());

  private List<String> ids(String sought, String order, int page) {
    return userList.page(sought, order, page).table().rows().stream()
        .map(row -> row.cells().getFirst())
        .toList();
  }

  @Test
  void theCensusCountsEveryUserAndAPageHoldsAFew() {
    UserList.Page last = userList.page("", "id", 1_000_000);
    assertThat(last.census())
        .isEqualTo("10,000 users · 2,500 running · 7,500 thinking · 1 with an error");
    assertThat(last.range()).isEqualTo("9,976–10,000 of 10,000");
    assertThat(ids("", "id", -1)).hasSize(25).startsWith("0", "1");
  }

  @Test
  void usersAreOrderedAndFoundAmongAllOfThem() {
    assertThat(ids("", "errors", 0)).startsWith("9000", "0");
    assertThat(ids("", "iterations", 0)).startsWith("77");
    assertThat(ids("", "time", 0)).startsWith("9999");
    assertThat(ids(" http 503", "id", 3)).containsExactly("9000");
    assertThat(ids("42", "id", 0)).containsExactly("42");
    assertThat(userList.page("nobody", "id", 0).range()).isEqualTo("none");
  }
}
