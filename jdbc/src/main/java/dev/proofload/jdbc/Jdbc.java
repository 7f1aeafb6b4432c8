package dev.proofload.jdbc;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Span;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One user's connection to a database. It is opened outside the figures, opened again there if it
 * breaks, and closed with the user. Only unchecked exceptions are thrown.
 */
public final class Jdbc implements AutoCloseable {
  private static final Pattern BEGIN =
      Pattern.compile("(?i)\\s*(begin|start\\s+transaction)\\b[\\w\\s,]*+;?\\s*");
  private static final int MOST_NAMES = 1000;

  private final User user;
  private final Instruments instruments;
  private final Database database;
  private final Map<String, String> names = new HashMap<>();
  private volatile Link link;
  private @Nullable Object[] bound = {};
  private boolean inTransaction;

  private Jdbc(User user, Database database) {
    this.user = user;
    this.instruments = Instruments.of(user);
    this.database = database;
    try {
      link = connect();
    } catch (SQLException e) {
      instruments.conceal(database.secrets());
      throw failure(e, false);
    }
  }

  /** The session for the database that the plan is {@code using}. */
  public static Jdbc of(User user) {
    return of(
        user,
        Instruments.of(user)
            .option(Database.class)
            .orElseThrow(
                () -> new BadInput("The plan names no database. Call Jdbc.of(user, url).")));
  }

  public static Jdbc of(User user, String url) {
    return of(user, Database.at(url));
  }

  /** The same user and database give the same session. */
  public static Jdbc of(User user, Database database) {
    return user.resource(database, () -> new Jdbc(user, database).concealed());
  }

  private Jdbc concealed() {
    instruments.conceal(database.secrets());
    instruments.conceal(
        secret -> {
          for (Object value : bound) {
            if (value instanceof String text) {
              secret.accept("parameter", text);
            }
          }
        });
    return this;
  }

  /** A query, update or call, with a value or an {@link Out} for each {@code ?}. */
  public Sql sql(String sql, @Nullable Object... values) {
    return new Sql(this, sql, values);
  }

  /** Runs statements as a group that commits at its end, or rolls back if anything is thrown. */
  public <E extends Exception> void transaction(String name, User.Action<E> statements) throws E {
    if (inTransaction) {
      throw new BadInput("The transaction '" + name + "' is inside another. They cannot nest.");
    }
    try {
      reconnectIfBroken();
      link.begin();
    } catch (SQLException e) {
      throw failed(instruments.begin(name), e, false);
    }
    inTransaction = true;
    try {
      user.step(
          name,
          () -> {
            statements.run();
            commit(name);
          });
    } finally {
      inTransaction = false;
      link.rollBack(instruments.now());
    }
  }

  private void commit(String transaction) {
    Span span = instruments.begin(transaction + " commit");
    try {
      link.commit(span.start());
    } catch (SQLException e) {
      throw failed(span, e, link.alarm.rang());
    }
    span.end(instruments.now());
  }

  Rows run(Sql sql) {
    String name = sql.name != null ? sql.name : nameOf(sql.text);
    bound = sql.values;
    if (instruments.tracing()) {
      instruments.trace(
          "> " + Sql.shown(sql.text) + (bound.length > 0 ? "\n> " + Arrays.toString(bound) : ""));
    }
    Prepared prepared;
    try {
      prepared = prepared(sql);
    } catch (SQLException e) {
      throw failed(instruments.begin(name), e, false);
    }
    Span span = instruments.begin(name);
    Rows rows;
    try {
      rows = link.execute(prepared, sql.values, span.start());
    } catch (SQLException e) {
      throw failed(span, e, link.alarm.rang());
    } catch (RuntimeException e) {
      throw failed(span, new SQLException(e.toString(), e), false);
    }
    long end = instruments.now();
    if (instruments.tracing()) {
      trace(rows);
    }
    try {
      sql.check.accept(rows);
    } catch (RuntimeException | AssertionError e) {
      span.fail(e, end);
      throw e;
    }
    span.end(end);
    return rows;
  }

  private void trace(Rows rows) {
    instruments.conceal(
        secret -> rows.first().forEach((name, value) -> secret.accept(name, "" + value)));
    instruments.trace(
        "< "
            + Numbers.count(rows.count(), "row")
            + (rows.first().isEmpty() ? "" : ", first " + rows.first()));
  }

  private Prepared prepared(Sql sql) throws SQLException {
    if (!inTransaction) {
      reconnectIfBroken();
    }
    Prepared ready = link.ready(sql.text, sql.values);
    if (ready != null) {
      return ready;
    }
    if (BEGIN.matcher(sql.text).matches()) {
      throw new BadInput(
          "A failure after '%s' would leave it open. Put the statements in a transaction step."
              .formatted(Text.plain(sql.text.strip())));
    }
    return instruments.untimed(() -> link.prepare(sql.text, sql.values, instruments.now()));
  }

  private void reconnectIfBroken() throws SQLException {
    if (link.broken()) {
      link = instruments.untimed(this::connect);
      user.count("jdbc_reconnects");
    }
  }

  private Link connect() throws SQLException {
    return new Link(database, instruments, LargeQueries.sharedBy(user));
  }

  private String nameOf(String sql) {
    if (names.size() == MOST_NAMES) {
      names.clear();
    }
    return names.computeIfAbsent(sql, Sql::nameOf);
  }

  private Failure failed(Span span, SQLException error, boolean late) {
    Failure failure = failure(error, late);
    span.fail(failure, instruments.now());
    link.note(error);
    if (!inTransaction) {
      link.rollBack(instruments.now());
    }
    return failure;
  }

  private Failure failure(SQLException error, boolean late) {
    String state = error.getSQLState();
    if (late) {
      return Failure.timeout("No result within " + Durations.format(database.timeout()) + ".");
    }
    // 57014 is the server's own statement timeout, whose wait belongs in latency too.
    if (error instanceof SQLTimeoutException || "57014".equals(state)) {
      return Failure.timeout(String.valueOf(error.getMessage()));
    }
    String advice =
        "42P18".equals(state) || "42725".equals(state)
            ? ". Give it a type, as in cast(… as text)."
            : "";
    return new Failure(
        state == null ? "SQL error" : "SQL " + state, error.getMessage() + advice, error);
  }

  @Override
  public void close() throws SQLException {
    link.close();
  }
}
