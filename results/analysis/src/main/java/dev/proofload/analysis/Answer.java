package dev.proofload.analysis;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.engine.Run;
import dev.proofload.spi.RunKind;
import dev.proofload.store.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a kind of run found. Each kind has a record, whose components other than {@code result} join
 * the top level of {@code summary.json}.
 */
public interface Answer {
  /** The answer of a run that only asks whether its rules hold. */
  record Plain(Result result) implements Answer {
    public Plain {
      result = result.concluded();
    }
  }

  /** A test in {@code junit.xml}, beside those for the verdict and the rules. */
  record Check(String name, Verdict verdict, String reason) {}

  /** The metrics, with this kind's verdict and reason. Every output shows this verdict. */
  @JsonIgnore
  Result result();

  /** Runs a plan and analyzes its history. */
  static Answer of(Plan plan) {
    Analysis analysis = Analysis.of(RunKind.of(plan));
    return analysis.answer(new Run(plan).execute(analysis));
  }

  /** The kind's own record, before any {@link AmendedAnswer amendment}. */
  default Answer original() {
    return this;
  }

  default List<Check> checks() {
    return List.of();
  }

  /** What {@code summary.json} holds and {@code --json} prints. */
  default JsonNode summary() {
    ObjectNode own = Json.MAPPER.valueToTree(this);
    return Json.MAPPER.<ObjectNode>valueToTree(result()).setAll(own);
  }
}
