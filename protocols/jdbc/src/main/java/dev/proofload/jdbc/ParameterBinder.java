package dev.proofload.jdbc;

import dev.proofload.store.Json;
import java.sql.CallableStatement;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/** Binds values to one statement's parameters. Text takes the type that its parameter has. */
final class ParameterBinder {
  private record ParameterType(int code, String name) {}

  private final PreparedStatement statement;
  private final boolean postgres;
  private @Nullable List<ParameterType> types;

  ParameterBinder(PreparedStatement statement, boolean postgres) {
    this.statement = statement;
    this.postgres = postgres;
  }

  /** Whether binding these values would first ask the server for the parameters' types. */
  boolean mustDescribe(@Nullable Object[] values) {
    if (types == null) {
      for (Object value : values) {
        if (value instanceof Collection
            || (value instanceof String text && (!postgres || text.startsWith("[")))) {
          return true;
        }
      }
    }
    return false;
  }

  void describe() throws SQLException {
    List<ParameterType> found = new ArrayList<>();
    try {
      statement.clearParameters();
      ParameterMetaData parameters = statement.getParameterMetaData();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        found.add(
            new ParameterType(parameters.getParameterType(i), parameters.getParameterTypeName(i)));
      }
    } catch (SQLException e) {
      if (postgres) {
        throw e;
      }
      // Some drivers cannot tell, such as MySQL's. Their servers convert text themselves.
    }
    types = found;
  }

  void bind(@Nullable Object[] values) throws SQLException {
    statement.clearParameters();
    for (int i = 1; i <= values.length; i++) {
      switch (values[i - 1]) {
        case null -> statement.setObject(i, null);
        case String text -> bindText(i, text);
        case Collection<?> items -> bindList(i, items);
        case Instant time -> statement.setObject(i, time.atOffset(ZoneOffset.UTC));
        case Out out -> ((CallableStatement) statement).registerOutParameter(i, code(out));
        case Object value -> statement.setObject(i, value);
      }
    }
  }

  private void bindText(int index, String text) throws SQLException {
    int type = type(index).code();
    if (type == Types.ARRAY && text.startsWith("[")) {
      bindArray(index, items(text));
    } else if (postgres) {
      statement.setObject(
          index, text, Types.OTHER); // Untyped, so the server reads it as a literal.
    } else if (type == Types.NULL || type == Types.OTHER || type == Types.BINARY) {
      statement.setString(index, text);
    } else {
      statement.setObject(index, text, type);
    }
  }

  private void bindList(int index, Collection<?> items) throws SQLException {
    if (type(index).code() == Types.ARRAY) {
      bindArray(index, items);
    } else {
      bindText(index, Json.MAPPER.writeValueAsString(items));
    }
  }

  private void bindArray(int index, Collection<?> items) throws SQLException {
    String element = type(index).name().replaceFirst("^_| ARRAY$", "");
    statement.setArray(index, statement.getConnection().createArrayOf(element, items.toArray()));
  }

  private static List<?> items(String json) throws SQLException {
    try {
      return Json.MAPPER
          .readerFor(List.class)
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .readValue(json);
    } catch (JacksonException e) {
      throw new SQLException("An array parameter's text is not a JSON list.", "22P02", e);
    }
  }

  private ParameterType type(int index) {
    return types == null || index > types.size()
        ? new ParameterType(Types.NULL, "")
        : types.get(index - 1);
  }

  private static int code(Out out) {
    return out.type().getVendorTypeNumber();
  }
}
