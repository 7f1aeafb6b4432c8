package dev.proofload.report;

import dev.proofload.Stage;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.report.Chart.Mark;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is marked on a run's time: warm-ups, stages, phases and events. */
final class Marks {
  private static final int MOST_STAGES = 200;
  private static final int MOST_OF_A_KIND = 30;
  private static final int LONGEST_LABEL = 90;

  private record Phase(double start, Outline outline) {}

  private record Happening(double at, Event.Kind kind, String sentence) {}

  private final List<Phase> phases = new ArrayList<>();
  private final List<Happening> events = new ArrayList<>();

  void phase(double start, Outline outline) {
    if (phases.size() <= MOST_STAGES) {
      phases.add(new Phase(start, outline));
    }
  }

  /** Each kind has its own limit, so that many notes cannot crowd out a fault. */
  void event(double at, Event event) {
    if (event.kind() == Event.Kind.FACT) {
      return;
    }
    String sentence = Text.plain(event.sentence());
    List<Happening> alike = events.stream().filter(e -> e.kind() == event.kind()).toList();
    boolean repeated =
        event.kind() != Event.Kind.RESTART
            && alike.stream().anyMatch(e -> e.sentence().equals(sentence));
    if (!repeated && alike.size() < MOST_OF_A_KIND) {
      events.add(new Happening(at, event.kind(), sentence));
    }
  }

  List<Mark> all() {
    Stream<Mark> stages =
        IntStream.range(0, phases.size()).boxed().flatMap(this::stages).distinct();
    return Stream.concat(
            stages.limit(MOST_STAGES),
            events.stream()
                .map(e -> new Mark(Text.shorten(e.sentence(), LONGEST_LABEL), e.at, e.at, false)))
        .toList();
  }

  /** The events, under the numbers that the charts give them. */
  Table table() {
    return Table.of(
        ">Mark|>At|Event",
        IntStream.range(0, events.size())
            .mapToObj(
                i -> {
                  Happening event = events.get(i);
                  return Row.of(Tone.DOUBTFUL, "" + (i + 1), clock(event.at()), event.sentence());
                }));
  }

  /** As the charts' axes have it: {@code 1h 5m 20s}. */
  static String clock(double seconds) {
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
    for (Outline.Part part : phase.outline().scenarios()) {
      double from = phase.start() + part.warmup();
      marks.add(new Mark(Stage.WARMUP, phase.start(), Math.min(from, end), true));
      String label = phases.size() > 1 ? name(index) : "";
      for (Outline.Span stage : part.stages()) {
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
    boolean alike = phases.stream().map(Marks::level).distinct().count() == 1;
    return alike ? "phase " + (index + 1) : level(phases.get(index));
  }

  private static String level(Phase phase) {
    List<Outline.Part> parts = phase.outline().scenarios();
    double peak = parts.stream().mapToDouble(Outline.Part::peak).sum();
    long open = parts.stream().filter(Outline.Part::open).count();
    if (open == 0) {
      return Numbers.count((long) peak, "user");
    }
    return open == parts.size() ? Numbers.rate(peak) : "";
  }
}
