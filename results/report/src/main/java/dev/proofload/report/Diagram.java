package dev.proofload.report;

import dev.proofload.report.StateGraph.Link;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link StateGraph} laid out in pixels. Backward links run on the left of the states and other
 * side links on the right, each in its own lane. A link's label is placed beside the state that it
 * leaves, so labels cannot overlap.
 */
public record Diagram(
    String title,
    String caption,
    int width,
    int height,
    List<Box> boxes,
    List<Arrow> arrows,
    List<Label> labels) {

  /** In each shape, {@code kind} is a class of the style sheet. */
  public record Box(String kind, int x, int y, int width, int height) {}

  /** A line and its head, as SVG paths. */
  public record Arrow(String kind, String line, String head) {}

  /** A line of text. */
  public record Label(String kind, int x, int y, String text) {}

  private static final int LINE_HEIGHT = 18;
  private static final int GAP = 30;
  private static final int LANE_WIDTH = 12;
  private static final int MARGIN = 16;
  private static final int CHAR_WIDTH = 8;
  private static final int MAX_NAME_LENGTH = 40;

  public static Diagram of(StateGraph graph) {
    return new Layout(graph).draw();
  }

  private static final class Layout {
    private final StateGraph graph;
    private final Map<String, Integer> rowByState = new HashMap<>();
    private final Map<Link, Integer> lanes = new HashMap<>();
    private final List<Box> boxes = new ArrayList<>();
    private final List<Arrow> arrows = new ArrayList<>();
    private final List<Label> labels = new ArrayList<>();
    private final int left;
    private final int width;
    private final int labelsX;

    Layout(StateGraph graph) {
      this.graph = graph;
      int longest = 0;
      for (int i = 0; i < graph.nodes().size(); i++) {
        rowByState.put(graph.nodes().get(i).getFirst(), i);
        for (String line : lines(graph.nodes().get(i))) {
          longest = Math.max(longest, line.length());
        }
      }
      for (List<String> stop : graph.nodes()) {
        // The label of the link below a box must end before the lanes begin.
        Link onward = graph.mainLinks().get(stop.getLast());
        longest = Math.max(longest, onward == null ? 0 : describe(onward).length());
      }
      left = MARGIN + LANE_WIDTH * (assignLanes(true) + 1);
      width = Math.max(160, longest * CHAR_WIDTH + 2 * MARGIN);
      labelsX = left + width + LANE_WIDTH * (assignLanes(false) + 2);
    }

    Diagram draw() {
      int y = MARGIN;
      for (List<String> stop : graph.nodes()) {
        y = drawNode(stop, y);
      }
      graph.sideLinks().forEach(this::drawSideLink);
      int right = labelsX;
      for (Label label : labels) {
        right = Math.max(right, label.x() + label.text().length() * CHAR_WIDTH);
      }
      String caption =
          graph.hiddenLinks() == 0
              ? ""
              : "Not drawn: %s, which summary.json lists."
                  .formatted(Numbers.count(graph.hiddenLinks(), "rarer link"));
      return new Diagram(
          graph.title(), caption, right + MARGIN, y - GAP + MARGIN, boxes, arrows, labels);
    }

    /** Gives each link on one side the innermost free lane, and returns the number of lanes. */
    private int assignLanes(boolean back) {
      List<BitSet> taken = new ArrayList<>();
      for (Link link :
          graph.sideLinks().stream()
              .filter(detour -> span(detour) < 0 == back)
              .sorted(Comparator.comparingInt(detour -> Math.abs(span(detour))))
              .toList()) {
        BitSet stops = new BitSet();
        int top = Math.min(rowOf(link.from()), rowOf(link.to()));
        stops.set(top, top + Math.abs(span(link)) + 1);
        int lane = 0;
        while (lane < taken.size() && taken.get(lane).intersects(stops)) {
          lane++;
        }
        if (lane == taken.size()) {
          taken.add(new BitSet());
        }
        taken.get(lane).or(stops);
        lanes.put(link, lane);
      }
      return taken.size();
    }

    /** Draws a node and the link below it, and returns the y of the next node. */
    private int drawNode(List<String> stop, int y) {
      List<String> lines = lines(stop);
      List<Link> detours =
          graph.sideLinks().stream().filter(link -> link.from().equals(stop.getFirst())).toList();
      int height = Math.max(lines.size(), detours.size()) * LINE_HEIGHT + 12;
      boolean edge =
          stop.getFirst().equals(StateGraph.START) || stop.getFirst().equals(StateGraph.END);
      boxes.add(
          new Box(edge ? "edge" : stop.size() > 1 ? "folded" : "state", left, y, width, height));
      int middle = left + width / 2;
      for (int i = 0; i < lines.size(); i++) {
        labels.add(new Label("state", middle, baseline(y, height, i, lines.size()), lines.get(i)));
      }
      for (int i = 0; i < detours.size(); i++) {
        Link link = detours.get(i);
        String to =
            span(link) == 0 ? "↻ " : (span(link) < 0 ? "↑ " : "↓ ") + name(link.to()) + ": ";
        int baseline = baseline(y, height, i, detours.size());
        labels.add(new Label(kind(link), labelsX, baseline, to + describe(link)));
      }
      int bottom = y + height;
      int spine = left + MARGIN + 4;
      Link onward = graph.mainLinks().get(stop.getLast());
      if (onward != null) {
        arrows.add(
            new Arrow(
                "onward",
                "M" + spine + " " + bottom + "v" + (GAP - 6),
                "M" + spine + " " + (bottom + GAP) + "l-4 -8h8z"));
        labels.add(new Label("onward", spine + 10, bottom + GAP / 2 + 4, describe(onward)));
      }
      return bottom + GAP;
    }

    private void drawSideLink(Link link) {
      Box from = boxes.get(rowOf(link.from()));
      Box to = boxes.get(rowOf(link.to()));
      int side = span(link) < 0 ? -1 : 1;
      int x = side < 0 ? left : left + width;
      int lane = x + side * LANE_WIDTH * (lanes.getOrDefault(link, 0) + 1) + side * 4;
      // A link leaves below a box's middle and enters above it (the reverse for backward links), so
      // that links do not cross there.
      int out = from.y() + from.height() / 2 + side * 7;
      int in = to.y() + to.height() / 2 - side * 7;
      arrows.add(
          new Arrow(
              kind(link),
              "M" + x + " " + out + "H" + lane + "V" + in + "H" + (x + side * 6),
              "M" + x + " " + in + "l" + side * 8 + " -4v8z"));
    }

    private String describe(Link link) {
      long leaving = graph.leaving().getOrDefault(link.from(), 0L);
      boolean shared = !link.from().equals(link.to()) && link.count() < leaving;
      return (name(link.name()) + " ×" + Numbers.count(link.count())).strip()
          + (shared ? " (" + Numbers.percent((double) link.count() / leaving) + ")" : "");
    }

    private String kind(Link link) {
      return span(link) < 0 ? "back" : span(link) > 0 ? "ahead" : "again";
    }

    private int span(Link link) {
      return rowOf(link.to()) - rowOf(link.from());
    }

    private int rowOf(String state) {
      return rowByState.getOrDefault(state, 0);
    }

    private static int baseline(int y, int height, int line, int lines) {
      return y + (height - lines * LINE_HEIGHT) / 2 + line * LINE_HEIGHT + 13;
    }

    private static List<String> lines(List<String> stop) {
      return stop.size() == 1
          ? List.of(name(stop.getFirst()))
          : List.of(
              name(stop.getFirst()),
              "⋮ " + Numbers.count(stop.size() - 2) + " more",
              name(stop.getLast()));
    }

    /** A long name keeps its end, which is where paths differ. */
    private static String name(String text) {
      String plain = Text.plain(text.startsWith("\0") ? text.substring(1) : text);
      int extra = plain.codePointCount(0, plain.length()) - MAX_NAME_LENGTH;
      return extra > 0 ? "…" + plain.substring(plain.offsetByCodePoints(0, extra + 1)) : plain;
    }
  }
}
