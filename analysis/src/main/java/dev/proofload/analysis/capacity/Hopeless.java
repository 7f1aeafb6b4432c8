package dev.proofload.analysis.capacity;

import dev.proofload.Interval;
import dev.proofload.Plan;
import dev.proofload.Rule;
import dev.proofload.Rule.Figure;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Samples;
import dev.proofload.judge.Tripwire;
import dev.proofload.spi.Lookout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Ends a trial once a rule is broken beyond repair, or a backlog is growing. */
final class Hopeless implements Lookout {
  /** The least measured time from which the judge can tell who is to blame. */
  private static final double LEAST_SECONDS = 2;

  private static final String BACKLOG = "A backlog was growing: ";
  private static final String WAITED = "Work waited ever longer to start: ";
  private static final String BEYOND_REPAIR = "A trial ended early, since it could no longer pass.";

  private final List<Tripwire> tripwires;
  private final List<Growth> growths;
  private double measured;

  Hopeless(Plan trial) {
    Outline outline = Outline.of(trial);
    double seconds =
        outline.scenarios().stream().mapToDouble(Outline.Part::duration).max().orElseThrow();
    List<Rule> rules = new ArrayList<>(trial.rules());
    if (rules.stream().noneMatch(Rule::replacesDefault)) {
      rules.add(Rule.DEFAULT);
    }
    tripwires =
        rules.stream().flatMap(r -> beyondRepair(r, seconds).stream()).map(Tripwire::new).toList();
    // One sees a gross overload in seconds, and the other a slight one before the trial ends.
    double stretch = Math.clamp(Math.floor(seconds / 3.3), 1, 60);
    growths = List.of(new Growth(1, 0.2), new Growth(stretch, 0.01));
  }

  /** Whether a note is about a trial's end, and so of no concern to the run as a whole. */
  static boolean wrote(String note) {
    return note.equals(BEYOND_REPAIR) || saysWorkWaited(note);
  }

  static boolean saysBacklogGrew(String sentence) {
    return sentence.startsWith(BACKLOG);
  }

  static boolean saysWorkWaited(String sentence) {
    return sentence.startsWith(WAITED);
  }

  @Override
  public Optional<Event> check(Interval interval) {
    if (interval.measured() > 0) {
      measured += interval.measured();
      growths.forEach(growth -> growth.add(interval));
    }
    boolean broken =
        tripwires.stream().filter(wire -> wire.check(interval).isPresent()).count() > 0;
    // Only growth in the target's own time is an abort. A note lets the judge place the blame.
    return grown(Outcomes::service)
        .map(how -> new Event(Event.Kind.ABORTED, BACKLOG + how + "."))
        .or(() -> grown(Outcomes::net).map(how -> Event.note(WAITED + how + ".")))
        .or(() -> Optional.of(Event.note(BEYOND_REPAIR)).filter(note -> broken))
        .filter(event -> measured >= LEAST_SECONDS);
  }

  private Optional<String> grown(Function<Outcomes, Samples> times) {
    return growths.stream().flatMap(growth -> growth.in(times).stream()).findFirst();
  }

  /** A rule on a short stretch that cannot break unless this one breaks for the whole trial. */
  private static Optional<Rule> beyondRepair(Rule rule, double trial) {
    if (!rule.holdsFor(Double.NEGATIVE_INFINITY)) {
      return Optional.empty();
    }
    double share = Math.min(1, LEAST_SECONDS / trial);
    return switch (rule.figure()) {
      case Figure.Errors errors -> {
        double stretch = Math.max(LEAST_SECONDS, 2 * rule.limit() * trial);
        yield Optional.of(over(rule, errors, rule.limit() * trial / stretch, stretch));
      }
      case Figure.Time(String key) when key.equals("max") ->
          Optional.of(over(rule, rule.figure(), rule.limit(), LEAST_SECONDS));
      case Figure.Time(String key) when key.equals("mean") ->
          Optional.of(over(rule, rule.figure(), rule.limit() / share, LEAST_SECONDS));
      case Figure.Time(String key) when key.startsWith("p") -> {
        // Half of a stretch's samples are more than the percentile allows the whole trial.
        double allowed = 1 - Double.parseDouble("0." + key.substring(1));
        double stretch = Math.max(LEAST_SECONDS, 2 * allowed * trial);
        yield Optional.of(over(rule, new Figure.Time("p50"), rule.limit(), stretch));
      }
      default -> Optional.empty();
    };
  }

  private static Rule over(Rule rule, Figure figure, double limit, double seconds) {
    Duration stretch = Duration.ofSeconds((long) Math.ceil(seconds));
    return new Rule(
        rule.text(), rule.step(), figure, rule.comparison(), limit, rule.stage(), stretch);
  }
}
