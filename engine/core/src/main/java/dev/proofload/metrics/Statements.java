package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the target's database did, by statement. Mergeable; not thread-safe. */
public final class Statements {
  /** Statements beyond so many are counted together. */
  public static final int MAX_STATEMENTS = 1_000;

  private static final String OTHERS = "(other statements)";

  /**
   * The runs of one statement, as the database counted them.
   *
   * @param sql without its literals
   * @param blocksHit those found in the database's cache; {@code blocksRead} were not
   */
  public record Statement(
      String sql, long count, double totalMs, long rows, long blocksHit, long blocksRead) {
    public Statement {
      Objects.requireNonNull(sql, "a statement has a text");
    }

    public Statement named(String text) {
      return new Statement(text, count, totalMs, rows, blocksHit, blocksRead);
    }

    /** With {@code times} of another's figures added, which may be -1. */
    public Statement plus(Statement other, int times) {
      return new Statement(
          sql,
          count + times * other.count,
          Math.rint((totalMs + times * other.totalMs) * 1e6) / 1e6,
          rows + times * other.rows,
          blocksHit + times * other.blocksHit,
          blocksRead + times * other.blocksRead);
    }
  }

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
