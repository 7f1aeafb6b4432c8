package dev.proofload.analysis;

import dev.proofload.Result;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.ResultAggregator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The analysis of a kind whose answer needs only each phase's load and result. */
public final class PhaseLog implements Analysis {
  /** A phase's planned load and its result. */
  public record Phase(PhaseOutline outline, Result result) {
    /** The users or the rate of all scenarios together. */
    public double level() {
      return outline.scenarios().stream().mapToDouble(PhaseOutline.ScenarioOutline::peak).sum();
    }
  }

  /**
   * A whole run.
   *
   * @param phases leaves out a phase that was aborted, since it says nothing about its level
   * @param abortReason why the run ended before its director was done
   */
  public record CompletedRun(Result measured, List<Phase> phases, Optional<String> abortReason) {}

  private final Function<CompletedRun, Answer> toAnswer;
  private final List<PhaseOutline> outlines = new ArrayList<>();
  private final ResultAggregator aggregator = new ResultAggregator();
  private @Nullable String abortReason;
  private boolean lastPhaseAborted;
  private boolean ended;

  public PhaseLog(Function<CompletedRun, Answer> toAnswer) {
    this.toAnswer = toAnswer;
  }

  @Override
  public void accept(HistoryEntry entry) {
    if (entry instanceof HistoryEntry.End(List<Event> events)) {
      // The aggregator does not get events after the last phase, since it would count them against
      // that phase.
      events.forEach(this::noteAbort);
      ended = true;
      return;
    }
    aggregator.accept(entry);
    if (entry instanceof PhaseOutline outline) {
      outlines.add(outline);
    } else if (entry instanceof Interval interval) {
      interval.events().forEach(this::noteAbort);
      lastPhaseAborted = abortReason != null;
    }
  }

  private void noteAbort(Event event) {
    if (abortReason == null && event.endsTheRun()) {
      abortReason = event.sentence();
    }
  }

  @Override
  public Answer answer(Result measured) {
    List<Result> results = aggregator.phases();
    List<Phase> phases =
        IntStream.range(0, outlines.size() - (lastPhaseAborted || !ended ? 1 : 0))
            .mapToObj(i -> new Phase(outlines.get(i), results.get(i)))
            .toList();
    Optional<String> why =
        Optional.ofNullable(abortReason == null && !ended ? "The run was killed." : abortReason);
    return toAnswer.apply(new CompletedRun(measured, phases, why));
  }
}
