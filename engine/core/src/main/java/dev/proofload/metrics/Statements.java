package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.proofload.Result.Statement;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the target's database did, by statement. Mergeable; not thread-safe. */
public final class Statements {
  /** Statements beyond this limit are counted together. */
  public static final int MAX_STATEMENTS = 1_000;

  private static final String OTHERS = "(other statements)";

  private final Map<String, Statement> bySql = new LinkedHashMap<>();

  public void add(Statement runs) {
    String sql =
        bySql.size() < MAX_STATEMENTS || bySql.containsKey(runs.sql()) ? runs.sql() : OTHERS;
    bySql.merge(sql, runs.named(sql), (before, more) -> before.plus(more, 1));
  }

  public void add(Statements other) {
    other.bySql.values().forEach(this::add);
  }

  /** The one with the most time first. */
  @JsonValue
  public List<Statement> all() {
    return bySql.values().stream()
        .sorted(Comparator.comparingDouble(Statement::totalMs).reversed())
        .toList();
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Statements from(List<Statement> stored) {
    Statements statements = new Statements();
    stored.forEach(statements::add);
    return statements;
  }
}
