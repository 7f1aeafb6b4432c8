package dev.proofload.analysis;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An answer amended by what is decided after the load ends: the comparison with a reference, and
 * whether the run could be saved. These can overturn a pass, but change no other verdict.
 */
public final class AmendedAnswer implements Answer {
  private final Answer original;
  private final Result result;
  private final Optional<JsonNode> comparison;

  private AmendedAnswer(
      Answer answer, Verdict verdict, String reason, Optional<JsonNode> comparison) {
    Result own = answer.result();
    this.original = answer.original();
    this.result =
        own.passed() ? own.judged(verdict, reason, own.complete(), own.rules(), own.notes()) : own;
    this.comparison = comparison;
  }

  /** Applies a comparison, given in the form of {@code comparison.json}. */
  public static Answer withComparison(Answer answer, JsonNode comparison) {
    Check check = check(comparison);
    String finding = "The comparison with the reference says " + check.reason();
    String reason =
        check.verdict() == Verdict.PASS ? answer.result().reason() + " " + finding : finding;
    return new AmendedAnswer(answer, check.verdict(), reason, Optional.of(comparison));
  }

  /** Makes a pass invalid, because a part of the run is missing or could not be written. */
  public static Answer unfinished(Answer answer, String cause) {
    return new AmendedAnswer(
        answer,
        Verdict.INVALID,
        "The rules held, but the run could not be finished. " + cause,
        answer instanceof AmendedAnswer earlier ? earlier.comparison : Optional.empty());
  }

  private static Check check(JsonNode comparison) {
    String comparisonVerdict = comparison.required("verdict").asString();
    Verdict verdict =
        switch (comparisonVerdict) {
          case "same", "faster" -> Verdict.PASS;
          case "slower" -> Verdict.FAIL;
          default -> Verdict.INVALID;
        };
    return new Check(
        "comparison", verdict, comparisonVerdict + ": " + comparison.required("reason").asString());
  }

  @Override
  public Result result() {
    return result;
  }

  @Override
  public Answer original() {
    return original;
  }

  @Override
  public List<Check> checks() {
    return Stream.concat(original.checks().stream(), comparison.stream().map(AmendedAnswer::check))
        .toList();
  }

  @Override
  public JsonNode summary() {
    ObjectNode summary = original.summary().asObject();
    summary.setAll(Json.MAPPER.<ObjectNode>valueToTree(result));
    comparison.ifPresent(json -> summary.set("comparison", json));
    return summary;
  }
}
