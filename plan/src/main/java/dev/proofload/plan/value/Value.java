package dev.proofload.plan.value;

import dev.proofload.Failure;
import dev.proofload.plan.Values;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.NullNode;

/**
 * Gives a user's value: a {@code String} for text, and otherwise an object whose {@code toString}
 * is its JSON, such as a number, a boolean or a {@link JsonNode}.
 */
@FunctionalInterface
public interface Value {
  /** Keeps every digit of a number. */
  ObjectReader EXACT =
      Json.MAPPER
          .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

  Object of(Values values);

  default String text(Values values) {
    return asText(of(values));
  }

  /** A value as text. A decimal has no exponent, as it had none in the reply or the row. */
  static String asText(Object value) {
    Object inner = value instanceof DecimalNode node ? node.decimalValue() : value;
    return inner instanceof BigDecimal exact && Math.abs(exact.scale()) < 100
        ? exact.toPlainString()
        : value.toString();
  }

  /** The same for a saved value. Sending the word "null" would hide that the reply had none. */
  static String asText(String name, Object saved) {
    if (saved instanceof NullNode) {
      throw new Failure(
          "null value",
          "'%s' was saved as null, which only a whole JSON value or an SQL parameter can be."
              .formatted(Text.plain(name)));
    }
    return asText(saved);
  }

  /** A value that is known when the plan is read. */
  record Fixed(Object value) implements Value {
    @Override
    public Object of(Values values) {
      return value;
    }
  }

  /** Anything from JSON, SQL or Java, as a value. */
  static Object from(@Nullable Object found) {
    return switch (found) {
      case null -> NullNode.getInstance();
      case String text -> text;
      case JsonNode json -> json.isString() ? json.stringValue() : json;
      case Integer whole -> whole;
      case Long whole -> whole;
      case BigInteger whole -> whole;
      case BigDecimal exact -> exact;
      case Double real -> Double.isFinite(real) ? real : real.toString();
      case Boolean flag -> flag;
      default -> from(EXACT.readTree(Json.MAPPER.writeValueAsString(found)));
    };
  }
}
