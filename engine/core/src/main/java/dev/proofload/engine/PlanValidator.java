package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.distributed.LoadShare;
import dev.proofload.engine.phase.FeedCursor;
import dev.proofload.rules.Rule;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** Finds the mistakes in a plan that only show when its parts are put together. */
public final class PlanValidator {
  private static final int MAX_PROBES = 20;

  private PlanValidator() {}

  /** Each node gets arrivals, so each needs a user for them. */
  static void checkShares(Plan plan, int nodes) {
    for (Plan.Part part : plan.parts()) {
      if (part.load() instanceof Load.Arrivals open && open.cap() < nodes) {
        throw new BadInput(
            "A rate with at most %s cannot be shared by %s nodes. Raise --max-users, or give fewer nodes."
                .formatted(Numbers.count(open.cap(), "user"), nodes));
      }
    }
  }

  /** Refuses a rule for a stage that none of the plan's loads has. */
  public static void checkStage(Rule rule, Plan plan) {
    List<String> stages =
        plan.parts().stream()
            .flatMap(part -> part.load().stages().stream())
            .map(Stage::name)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    if (!rule.stage().isEmpty() && !stages.contains(rule.stage())) {
      throw new BadInput(
          Text.plain(
              "The load has no stage '%s' for the rule '%s'.%s Its named stages: %s. Name a stage so, or drop 'during'."
                  .formatted(
                      rule.stage(),
                      rule,
                      Text.suggestion(rule.stage(), stages),
                      Text.list(stages))));
    }
  }

  static void check(Plan plan) {
    Stream.concat(plan.rules().stream(), plan.abortRules().stream())
        .map(Rule::parse)
        .forEach(
            rule -> {
              checkStage(rule, plan);
              RuleValidator.check(rule, plan);
            });
    if (plan.probes().size() > MAX_PROBES) {
      throw new BadInput(
          "The plan has %s probes. Keep to %s.".formatted(plan.probes().size(), MAX_PROBES));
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
                  throw new BadInput(new FeedCursor(name, feed, LoadShare.WHOLE).tooShortMessage());
                }
              });
    }
  }
}
