package dev.proofload.analysis;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.judge.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The analysis of a kind whose answer needs only each phase's load and result. */
public final class PhaseLog implements Analysis {
  /** What a phase was asked to do, and what came of it. */
  public record Phase(Outline outline, Result result) {
    /** The users or the rate of all scenarios together. */
    public double level() {
      return outline.scenarios().stream().mapToDouble(Outline.Part::peak).sum();
    }
  }

  /**
   * A whole run.
   *
   * @param phases without one that was cut off, since it says nothing about its level
   * @param cutOff why the run ended before its director was done
   */
  public record Outcome(Result measured, List<Phase> phases, Optional<String> cutOff) {}

  private final Function<Outcome, Answer> conclusion;
  private final List<Outline> outlines = new ArrayList<>();
  private final Ledger ledger = new Ledger();
  private @Nullable String cutOff;
  private boolean lastIsCut;
  private boolean ended;

  public PhaseLog(Function<Outcome, Answer> conclusion) {
    this.conclusion = conclusion;
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Entry.End(List<Event> events)) {
      // What happened after the last phase is kept from the ledger, which would hold it against it.
      events.forEach(this::notice);
      ended = true;
      return;
    }
    ledger.accept(entry);
    if (entry instanceof Outline outline) {
      outlines.add(outline);
    } else if (entry instanceof Interval interval) {
      interval.events().forEach(this::notice);
      lastIsCut = cutOff != null;
    }
  }

  private void notice(Event event) {
    if (cutOff == null && event.endsTheRun()) {
      cutOff = event.sentence();
    }
  }

  @Override
  public Answer answer(Result measured) {
    List<Result> results = ledger.phases();
    List<Phase> phases =
        IntStream.range(0, outlines.size() - (lastIsCut || !ended ? 1 : 0))
            .mapToObj(i -> new Phase(outlines.get(i), results.get(i)))
            .toList();
    Optional<String> why =
        Optional.ofNullable(cutOff == null && !ended ? "The run was killed." : cutOff);
    return conclusion.apply(new Outcome(measured, phases, why));
  }
}
