package dev.proofload.report.tables;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.proofload.TableResult;
import dev.proofload.TableResult.Transition;
import dev.proofload.report.StateGraph;
import dev.proofload.report.StateGraph.Link;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Turns observed transitions into graphs. A state with several parts is a nested state machine, so
 * it gets two graphs: one between the values of its first part, and one between those of the other
 * parts.
 */
final class StateGraphs {
  /** More rows than this between the same two states are drawn as one arrow. */
  private static final int MAX_PARALLEL_LINKS = 3;

  private StateGraphs() {}

  static List<StateGraph> of(TableResult table) {
    List<Transition> all = table.transitions();
    if (all.isEmpty()) {
      return List.of();
    } else if (table.rows().getFirst().when().size() == 1) {
      return List.of(StateGraph.of("Transitions", links(table, all, List::getFirst)));
    }
    List<Transition> outer = all.stream().filter(isCommonInnerMove(table).negate()).toList();
    return List.of(
        StateGraph.of(
            "Transitions by the first part of the state", links(table, outer, List::getFirst)),
        StateGraph.of(
            "Transitions by the rest of the state", links(table, all, StateGraphs::rest)));
  }

  /**
   * Matches the transitions that keep the first part of the state, occur under most first parts,
   * and do not depend on chance.
   */
  private static Predicate<Transition> isCommonInnerMove(TableResult table) {
    List<Transition> inner = table.transitions().stream().filter(StateGraphs::isInner).toList();
    Function<Transition, List<String>> shape = move -> List.of(rest(move.from()), rest(move.to()));
    Map<List<String>, Set<String>> places =
        inner.stream().collect(groupingBy(shape, mapping(move -> move.from().getFirst(), toSet())));
    int most = places.values().stream().mapToInt(Set::size).max().orElse(0);
    return move ->
        isInner(move)
            && !byChance(table, move)
            && places.getOrDefault(shape.apply(move), Set.of()).size() * 2 > most;
  }

  private static boolean isInner(Transition move) {
    return !move.from().isEmpty()
        && !move.to().isEmpty()
        && move.from().getFirst().equals(move.to().getFirst());
  }

  private static boolean byChance(TableResult table, Transition move) {
    return move.row() > 0 && table.rows().get(move.row() - 1).chance() < 1;
  }

  private static String rest(List<String> state) {
    return String.join(", ", state.subList(Math.min(1, state.size() - 1), state.size()));
  }

  private static List<Link> links(
      TableResult table, List<Transition> moves, Function<List<String>, String> node) {
    Map<List<String>, Link> named = new LinkedHashMap<>();
    for (Transition move : moves) {
      Link link =
          new Link(
              move.from().isEmpty() ? StateGraph.START : node.apply(move.from()),
              move.to().isEmpty() ? StateGraph.END : node.apply(move.to()),
              move.row() == 0 ? "" : table.rows().get(move.row() - 1).name(),
              byChance(table, move),
              move.count());
      named.merge(
          List.of(link.from(), link.to(), link.name()), link, (a, b) -> sum(a, b, a.name()));
    }
    List<Link> links = new ArrayList<>();
    for (List<Link> parallel :
        named.values().stream()
            .collect(groupingBy(l -> List.of(l.from(), l.to()), LinkedHashMap::new, toList()))
            .values()) {
      if (parallel.size() <= MAX_PARALLEL_LINKS) {
        links.addAll(parallel);
      } else {
        String name = parallel.getFirst().name() + " and " + (parallel.size() - 1) + " more";
        parallel.stream().reduce((a, b) -> sum(a, b, name)).ifPresent(links::add);
      }
    }
    return links;
  }

  private static Link sum(Link a, Link b, String name) {
    return new Link(a.from(), a.to(), name, a.byChance() && b.byChance(), a.count() + b.count());
  }
}
