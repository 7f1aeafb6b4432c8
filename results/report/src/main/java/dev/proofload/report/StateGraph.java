package dev.proofload.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * States in one column, in the order in which entities pass through them. Long sequences of states
 * without side links are folded, so the graph's size depends on its side links and not on its
 * states.
 *
 * @param nodes each is one state, or a folded sequence
 * @param mainLinks by state, its link to the state just below it
 * @param sideLinks the most frequent of the other links
 * @param hiddenLinks how many rarer side links are left out
 * @param leaving by state, how many entities went from it to another
 */
public record StateGraph(
    String title,
    List<List<String>> nodes,
    Map<String, Link> mainLinks,
    List<Link> sideLinks,
    int hiddenLinks,
    Map<String, Long> leaving) {

  // Cannot clash with a real state, whose name never has a control character.
  public static final String START = "\0start";
  public static final String END = "\0end";

  private static final int MAX_SIDE_LINKS = 40;
  private static final int MAX_UNFOLDED = 24;

  public record Link(String from, String to, String name, boolean byChance, long count) {}

  public static StateGraph of(String title, List<Link> links) {
    List<String> order = order(links);
    Map<String, String> below = new HashMap<>();
    for (int i = 1; i < order.size(); i++) {
      below.put(order.get(i - 1), order.get(i));
    }
    Map<String, Link> onward = new HashMap<>();
    Map<String, Long> leaving = new HashMap<>();
    for (Link link : links.stream().sorted(commonestFirst()).toList()) {
      if (link.to().equals(below.get(link.from()))) {
        onward.merge(link.from(), link, (a, b) -> a.byChance() && !b.byChance() ? b : a);
      }
      if (!link.to().equals(link.from())) {
        leaving.merge(link.from(), link.count(), Long::sum);
      }
    }
    List<Link> detours =
        links.stream()
            .filter(link -> !link.equals(onward.get(link.from())))
            .sorted(commonestFirst())
            .toList();
    List<Link> shown = detours.stream().limit(MAX_SIDE_LINKS).toList();
    return new StateGraph(
        title, fold(order, shown), onward, shown, detours.size() - shown.size(), leaving);
  }

  private static Comparator<Link> commonestFirst() {
    return Comparator.comparingLong(Link::count).reversed();
  }

  /**
   * Reverse postorder puts each state above those that it leads to, except along backward links.
   */
  private static List<String> order(List<Link> links) {
    // The commonest link is followed last, which puts its state next.
    Map<String, List<Link>> out =
        links.stream()
            .sorted(commonestFirst().reversed())
            .collect(groupingBy(Link::from, LinkedHashMap::new, toList()));
    Set<String> seen = new HashSet<>(Set.of(END));
    List<String> order = new ArrayList<>();
    Stream.concat(Stream.of(START), links.stream().map(Link::from))
        .filter(out::containsKey)
        .forEachOrdered(root -> order.addAll(postorder(root, out, seen).reversed()));
    if (links.stream().anyMatch(link -> link.to().equals(END))) {
      order.add(END);
    }
    return order;
  }

  /** Without recursion, since a flow may be thousands of states deep. */
  private static List<String> postorder(
      String root, Map<String, List<Link>> out, Set<String> seen) {
    record Visit(String state, Iterator<Link> links) {}
    List<String> done = new ArrayList<>();
    Deque<Visit> path = new ArrayDeque<>();
    if (seen.add(root)) {
      path.push(new Visit(root, out.getOrDefault(root, List.of()).iterator()));
    }
    while (!path.isEmpty()) {
      Iterator<Link> links = path.element().links();
      if (!links.hasNext()) {
        done.add(path.pop().state());
        continue;
      }
      String next = links.next().to();
      if (seen.add(next)) {
        path.push(new Visit(next, out.getOrDefault(next, List.of()).iterator()));
      }
    }
    return done;
  }

  private static List<List<String>> fold(List<String> order, List<Link> detours) {
    Set<String> kept = new HashSet<>(Set.of(START, END));
    detours.forEach(link -> kept.addAll(List.of(link.from(), link.to())));
    List<List<String>> stops = new ArrayList<>();
    for (int from = 0; from < order.size(); ) {
      int to = from;
      while (order.size() > MAX_UNFOLDED && to < order.size() && !kept.contains(order.get(to))) {
        to++;
      }
      to = to - from < 3 ? from + 1 : to;
      stops.add(order.subList(from, to));
      from = to;
    }
    return stops;
  }
}
