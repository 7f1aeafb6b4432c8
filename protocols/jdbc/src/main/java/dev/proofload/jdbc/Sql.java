package dev.proofload.jdbc;

import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A statement and its values, ready to run as a step. */
public final class Sql {
  private final Jdbc session;
  final String text;
  final @Nullable Object[] values;
  @Nullable String name;
  Consumer<Rows> check = rows -> {};

  Sql(Jdbc session, String text, @Nullable Object[] values) {
    this.session = session;
    this.text = text;
    this.values = values;
  }

  /** The name of a step that has no other: its SQL on one line, without a password. */
  public static String nameOf(String sql) {
    return Text.shorten(masked(sql), 100);
  }

  static String masked(String sql) {
    return Redaction.ofSecrets(sql, none -> {}).strip().replaceAll("\\s+", " ");
  }

  public Sql name(String name) {
    this.name = name;
    return this;
  }

  /** Looks at the result outside the step's latency, and fails the step by throwing. */
  public Sql check(Consumer<Rows> check) {
    this.check = this.check.andThen(check);
    return this;
  }

  /** Runs it and reads all of its rows. */
  public Rows run() {
    return session.run(this);
  }
}
