package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Rule;
import dev.proofload.Share;
import dev.proofload.Stage;
import dev.proofload.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** Finds the mistakes in a plan that only show when its parts are put together. */
final class Preflight {
  private static final int MOST_PROBES = 20;

  private Preflight() {}

  static void check(Plan plan) {
    List<String> stages =
        plan.parts().stream()
            .flatMap(part -> part.load().stages().stream())
            .map(Stage::name)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    for (Rule rule : Stream.concat(plan.rules().stream(), plan.abortRules().stream()).toList()) {
      if (!rule.stage().isEmpty() && !stages.contains(rule.stage())) {
        throw new BadInput(
            Text.plain(
                "The rule '%s' names the stage '%s', which the load does not have (its named stages: %s). Name a stage so, or drop 'during'."
                    .formatted(rule, rule.stage(), Text.list(stages))));
      }
    }
    if (plan.probes().size() > MOST_PROBES) {
      throw new BadInput(
          "The plan has %s probes. Keep to %s.".formatted(plan.probes().size(), MOST_PROBES));
    }
    if (plan.parts().size() == 1) {
      int users =
          switch (plan.parts().getFirst().load()) {
            case Load.Users closed -> closed.cap();
            case Load.Arrivals open -> open.users();
          };
      plan.feeds()
          .forEach(
              (name, feed) -> {
                if (feed.order() == Feed.Order.PER_USER && feed.size() < users) {
                  throw new BadInput(new Dealer(name, feed, Share.WHOLE).tooShort());
                }
              });
    }
  }
}
