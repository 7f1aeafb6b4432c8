package dev.proofload.report.history;

import dev.proofload.Stage;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.report.Chart.Mark;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The marks on a run's time axis: warm-ups, stages, phases and events. */
public final class ChartAnnotations {
  private static final int MAX_STAGES = 200;
  private static final int MAX_EVENTS_PER_KIND = 30;
  private static final int MAX_LABEL_LENGTH = 90;

  private record Phase(double start, PhaseOutline outline) {}

  private record TimedEvent(double at, Event.Kind kind, String sentence) {}

  private final List<Phase> phases = new ArrayList<>();
  private final List<TimedEvent> events = new ArrayList<>();

  void phase(double start, PhaseOutline outline) {
    if (phases.size() <= MAX_STAGES) {
      phases.add(new Phase(start, outline));
    }
  }

  /** Each kind has its own limit, so that many notes cannot crowd out a fault. */
  void event(double at, Event event) {
    if (event.kind() == Event.Kind.FACT) {
      return;
    }
    String sentence = Text.plain(event.sentence());
    List<TimedEvent> alike = events.stream().filter(e -> e.kind() == event.kind()).toList();
    boolean repeated =
        event.kind() != Event.Kind.RESTART
            && alike.stream().anyMatch(e -> e.sentence().equals(sentence));
    if (!repeated && alike.size() < MAX_EVENTS_PER_KIND) {
      events.add(new TimedEvent(at, event.kind(), sentence));
    }
  }

  List<Mark> all() {
    Stream<Mark> stages =
        IntStream.range(0, phases.size()).boxed().flatMap(this::stages).distinct();
    return Stream.concat(
            stages.limit(MAX_STAGES),
            events.stream()
                .map(
                    e -> new Mark(Text.shorten(e.sentence(), MAX_LABEL_LENGTH), e.at, e.at, false)))
        .toList();
  }

  /** The events, under the numbers that the charts give them. */
  Table table() {
    return Table.of(
        ">Mark|>At|Event",
        IntStream.range(0, events.size())
            .mapToObj(
                i -> {
                  TimedEvent event = events.get(i);
                  return Row.of(
                      Tone.DOUBTFUL, "" + (i + 1), formatTime(event.at()), event.sentence());
                }));
  }

  /** Formats a time as the charts' axes do: {@code 1h 5m 20s}. */
  public static String formatTime(double seconds) {
    long whole = (long) Math.ceil(seconds);
    return "%sh %sm %ss"
        .formatted(whole / 3600, whole / 60 % 60, whole % 60)
        .replaceAll("^(0[hm] )+| 0[ms]", "");
  }

  private Stream<Mark> stages(int index) {
    Phase phase = phases.get(index);
    // A phase can end before its plan does.
    double end = index + 1 < phases.size() ? phases.get(index + 1).start() : Double.MAX_VALUE;
    List<Mark> marks = new ArrayList<>();
    for (PhaseOutline.ScenarioOutline part : phase.outline().scenarios()) {
      double from = phase.start() + part.warmup();
      marks.add(new Mark(Stage.WARMUP, phase.start(), Math.min(from, end), true));
      String label = phases.size() > 1 ? name(index) : "";
      for (PhaseOutline.StageOutline stage : part.stages()) {
        String name = Text.plain(label + " " + stage.name()).strip();
        marks.add(new Mark(name, from, Math.min(from + stage.seconds(), end), false));
        from += stage.seconds();
        label = "";
      }
    }
    return marks.stream().filter(mark -> mark.to() > mark.from());
  }

  /** A phase is named by its load, where that is what tells the phases apart. */
  private String name(int index) {
    boolean alike = phases.stream().map(ChartAnnotations::level).distinct().count() == 1;
    return alike ? "phase " + (index + 1) : level(phases.get(index));
  }

  private static String level(Phase phase) {
    List<PhaseOutline.ScenarioOutline> parts = phase.outline().scenarios();
    double peak = parts.stream().mapToDouble(PhaseOutline.ScenarioOutline::peak).sum();
    long open = parts.stream().filter(PhaseOutline.ScenarioOutline::open).count();
    if (open == 0) {
      return Numbers.count((long) peak, "user");
    }
    return open == parts.size() ? Numbers.rate(peak) : "";
  }
}
