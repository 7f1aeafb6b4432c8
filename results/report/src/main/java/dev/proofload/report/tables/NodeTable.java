package dev.proofload.report.tables;

import dev.proofload.Result;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;

/** Each node's share of a run, and its health. A local run has no rows. */
public final class NodeTable {
  private NodeTable() {}

  public static Table of(Result result) {
    return Table.of(
        "Node|>Users|>Steps|>Share|>Failed|>Mean|>Max|>Lag|>Busy|>Paused|>Heap",
        result.generator().nodes().stream().map(node -> row(node, result.total().count())));
  }

  private static Row row(Result.Node node, long allSteps) {
    return Row.of(
        node.lost() ? Tone.BAD : Tone.PLAIN,
        node.name() + (node.lost() ? " (lost)" : ""),
        Numbers.count(node.users()),
        Numbers.count(node.steps()),
        allSteps == 0 ? ResultTables.NONE : Numbers.percent((double) node.steps() / allSteps),
        Numbers.count(node.failed()),
        node.timed() == 0 ? ResultTables.NONE : Numbers.millis(node.meanMs()),
        node.timed() == 0 ? ResultTables.NONE : Numbers.millis(node.maxMs()),
        node.lagMs() == 0 ? ResultTables.NONE : Numbers.millis(node.lagMs()),
        Numbers.percent(node.busy()),
        Numbers.millis(node.pausedSeconds() * 1000),
        Numbers.format(node.heapMb()) + " MB");
  }
}
