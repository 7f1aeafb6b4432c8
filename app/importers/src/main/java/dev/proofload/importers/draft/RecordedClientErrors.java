package dev.proofload.importers.draft;

import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides how the plan treats a recorded 4xx. A plan that expected all of them would pass while it
 * is logged out or throttled.
 */
final class RecordedClientErrors {
  /** These statuses reflect the client's state at that moment, and not the request itself. */
  private static final Set<Integer> TEMPORARY = Set.of(401, 407, 408, 429);

  private RecordedClientErrors() {}

  /** Leaves out each attempt that was refused and later succeeded, so that a run makes it once. */
  static List<RecordedExchange> withoutRetried(
      List<RecordedExchange> exchanges, Recording recording) {
    List<RecordedExchange> kept = new ArrayList<>();
    Set<String> succeeded = new HashSet<>();
    for (RecordedExchange exchange : exchanges.reversed()) {
      int status = exchange.response().status();
      String request = exchange.request().method() + " " + exchange.request().url();
      if (status >= 200 && status < 400) {
        succeeded.add(request);
      }
      if (TEMPORARY.contains(status)
          && succeeded.contains(request)
          && exchange.response().header("Set-Cookie").isEmpty()) {
        recording.note(
            "A request that got %s and succeeded when it was sent again is in the plan once."
                .formatted(status));
      } else {
        kept.add(exchange);
      }
    }
    return List.copyOf(kept.reversed());
  }

  /** Marks the steps that expect their 4xx, and adds notes on which do and which do not. */
  static void markExpected(List<DraftRequest> steps, Recording recording) {
    int login =
        IntStream.range(0, steps.size())
            .filter(
                i -> steps.get(i).slotsExceptReferer().anyMatch(RecordedClientErrors::hasSecret))
            .findFirst()
            .orElse(0);
    List<String> expected = new ArrayList<>();
    List<String> failing = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      DraftRequest step = steps.get(i);
      int status = step.last().exchange.response().status();
      if (status / 100 == 4) {
        // A page may ask who the visitor is before anyone has logged in.
        step.expectsError = !TEMPORARY.contains(status) || (status == 401 && i < login);
        (step.expectsError ? expected : failing).add("%s in request %s".formatted(status, i + 1));
      }
    }
    if (!expected.isEmpty()) {
      recording.note("The plan expects these errors, as recorded: " + Text.list(expected) + ".");
    }
    if (!failing.isEmpty()) {
      recording.note(
          "The recording was logged out, throttled or timed out: %s. In a run, that is a failure. If it is meant, put the status in the step's expect."
              .formatted(Text.list(failing)));
    }
  }

  private static boolean hasSecret(ValueSlot slot) {
    return slot.all().anyMatch(part -> part.placeholder.startsWith("env."));
  }
}
