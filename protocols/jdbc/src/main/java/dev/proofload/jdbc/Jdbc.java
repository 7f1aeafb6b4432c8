package dev.proofload.jdbc;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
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
  private static final int MAX_NAMES = 1000;

  private final User user;
  private final ProtocolContext context;
  private final Database database;
  private final Map<String, String> stepNames = new HashMap<>();
  private volatile JdbcConnection connection;
  private @Nullable Object[] boundValues = {};
  private boolean inTransaction;

  private Jdbc(User user, Database database) {
    this.user = user;
    this.context = ProtocolContext.of(user);
    this.database = database;
    try {
      connection = connect();
    } catch (SQLException e) {
      context.addSecrets(database.secrets());
      throw toFailure(e, false);
    }
  }

  /** The session for the database that the plan is {@code using}. */
  public static Jdbc of(User user) {
    return of(
        user,
        ProtocolContext.of(user)
            .option(Database.class)
            .orElseThrow(
                () -> new BadInput("The plan names no database. Call Jdbc.of(user, url).")));
  }

  public static Jdbc of(User user, String url) {
    return of(user, Database.at(url));
  }

  /** The same user and database give the same session. */
  public static Jdbc of(User user, Database database) {
    return user.resource(database, () -> new Jdbc(user, database).registerSecrets());
  }

  private Jdbc registerSecrets() {
    context.addSecrets(database.secrets());
    context.addSecrets(
        secret -> {
          for (Object value : boundValues) {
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
      connection.begin();
    } catch (SQLException e) {
      throw failStep(context.begin(name), e, false);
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
      connection.rollBack(context.now());
    }
  }

  private void commit(String transaction) {
    StepSpan span = context.begin(transaction + " commit");
    try {
      connection.commit(span.start());
    } catch (SQLException e) {
      throw failStep(span, e, connection.timeout.expired());
    }
    span.end(context.now());
  }

  Rows run(Sql sql) {
    String name = sql.name != null ? sql.name : nameOf(sql.text);
    boundValues = sql.values;
    if (context.tracing()) {
      context.trace(
          "> "
              + Sql.masked(sql.text)
              + (boundValues.length > 0 ? "\n> " + Arrays.toString(boundValues) : ""));
    }
    CachedStatement prepared;
    try {
      prepared = prepared(sql);
    } catch (SQLException e) {
      throw failStep(context.begin(name), e, false);
    }
    StepSpan span = context.begin(name);
    Rows rows;
    try {
      rows = connection.execute(prepared, sql.values, span.start());
    } catch (SQLException e) {
      throw failStep(span, e, connection.timeout.expired());
    } catch (RuntimeException e) {
      throw failStep(span, new SQLException(e.toString(), e), false);
    }
    long end = context.now();
    if (context.tracing()) {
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
    context.addSecrets(
        secret -> rows.first().forEach((name, value) -> secret.accept(name, "" + value)));
    context.trace(
        "< "
            + Numbers.count(rows.count(), "row")
            + (rows.first().isEmpty() ? "" : ", first " + rows.first()));
  }

  private CachedStatement prepared(Sql sql) throws SQLException {
    if (!inTransaction) {
      reconnectIfBroken();
    }
    CachedStatement ready = connection.cached(sql.text, sql.values);
    if (ready != null) {
      return ready;
    }
    if (BEGIN.matcher(sql.text).matches()) {
      throw new BadInput(
          "A failure after '%s' would leave it open. Put the statements in a transaction step."
              .formatted(Text.plain(sql.text.strip())));
    }
    return context.untimed(() -> connection.prepare(sql.text, sql.values, context.now()));
  }

  private void reconnectIfBroken() throws SQLException {
    if (connection.broken()) {
      connection = context.untimed(this::connect);
      user.count("jdbc_reconnects");
    }
  }

  private JdbcConnection connect() throws SQLException {
    return new JdbcConnection(database, context, LargeQueries.sharedBy(user));
  }

  private String nameOf(String sql) {
    if (stepNames.size() == MAX_NAMES) {
      stepNames.clear();
    }
    return stepNames.computeIfAbsent(sql, Sql::nameOf);
  }

  private Failure failStep(StepSpan span, SQLException error, boolean timedOut) {
    Failure failure = toFailure(error, timedOut);
    span.fail(failure, context.now());
    connection.dropIfLost(error);
    if (!inTransaction) {
      connection.rollBack(context.now());
    }
    return failure;
  }

  private Failure toFailure(SQLException error, boolean timedOut) {
    String state = error.getSQLState();
    if (timedOut) {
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
    connection.close();
  }
}
