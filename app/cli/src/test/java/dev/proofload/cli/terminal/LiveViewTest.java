package dev.proofload.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.UserStatus;
import dev.proofload.metrics.Window;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LiveViewTest {
  private static final TerminalCapabilities NO_COLOR =
      new TerminalCapabilities(true, false, () -> 80);
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();

  /** Shows seconds of a 40 s run that each hold one step of 20 ms and one error. */
  private String show(TerminalCapabilities screen, int seconds, UserStatus... users) {
    Terminal console = new Terminal(shown, screen, shown, screen);
    try (var view = new LiveView(console, "shop", () -> List.of(users))) {
      view.accept(
          PhaseOutline.of(Plan.of(() -> user -> {}, Load.users(3, Duration.ofSeconds(40)))));
      for (int start = 0; start < seconds; start++) {
        Window window = new Window();
        window.step("pay", false).add(Outcomes.Status.OK, 20_000_000, 20_000_000, 20_000_000);
        window.error(new Result.ErrorCount("pay\033[2J", "HTTP 503", 1, "", 0));
        view.accept(new Interval(start, 1, 1, 3, 0, Map.of("", window), Map.of(), List.of()));
      }
    }
    return shown.toString(UTF_8);
  }

  @Test
  void aLogGetsPlainLinesThatBecomeRarer() {
    assertThat(show(TerminalCapabilities.PLAIN, 30).lines())
        .hasSize(1 + 10 + 2)
        .startsWith("shop: 3 users for 40s")
        .endsWith(
            " 75%  0:30 of 0:40  3 users  1/s  p50 20 ms  p95 20 ms  p99 20 ms"
                + "  30 errors, last HTTP 503 in pay\ufffd[2J");
  }

  @Test
  void aTerminalGetsABarAndTheUsersWithErrorsFirst() {
    String text =
        show(
            NO_COLOR,
            4,
            new UserStatus(0, "shop", "thinking", 5, 2, ""),
            new UserStatus(1, "shop", "running", 4, 2, "pay: timeout"));
    assertThat(text)
        .contains("███" + "░".repeat(27) + "  10%  0:04 of 0:40")
        .containsPattern("(?s)1 +shop +running +4 +2 s +pay: timeout.*0 +shop +thinking")
        .doesNotContainPattern("\033\\[[\\d;]*m")
        .endsWith("\033[6A\033[J");
  }

  @Test
  void whatAScenarioPrintsIsNeverDrawnOver() {
    Terminal console = new Terminal(shown, NO_COLOR, shown, NO_COLOR);
    console.drawLiveLines(List.of("view"));
    console.out().print("half a line");
    console.drawLiveLines(List.of("view"));
    assertThat(shown.toString(UTF_8).replaceAll("\033\\[\\?7[lh]", ""))
        .isEqualTo("view\n\r\033[1A\033[Jhalf a line\nview\n");
  }
}
