package dev.proofload.plan.value;

import dev.proofload.Failure;
import dev.proofload.plan.Values;
import dev.proofload.plan.json.ExactNumbers;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.NullNode;

/**
 * Gives a user's value: a {@code String} for text, and otherwise an object whose {@code toString}
 * is its JSON, such as a number, a boolean or a {@link JsonNode}.
 */
@FunctionalInterface
public interface ValueSource {
  /** Keeps each number as it was written. */
  ObjectReader EXACT_JSON = Json.MAPPER.rebuild().addModule(ExactNumbers.module()).build().reader();

  Object evaluate(Values values);

  default String text(Values values) {
    return asText(evaluate(values));
  }

  /** A value as text. A number is spelled as it came. */
  static String asText(Object value) {
    return value.toString();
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
  record Constant(Object value) implements ValueSource {
    @Override
    public Object evaluate(Values values) {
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
      case BigDecimal exact ->
          ExactNumbers.of(
              Math.abs(exact.scale()) < 1000 ? exact.toPlainString() : exact.toString());
      case Double real -> Double.isFinite(real) ? real : real.toString();
      case Boolean flag -> flag;
      default -> from(EXACT_JSON.readTree(Json.MAPPER.writeValueAsString(found)));
    };
  }
}
