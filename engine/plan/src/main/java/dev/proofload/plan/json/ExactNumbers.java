package dev.proofload.plan.json;

import java.math.BigDecimal;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads JSON into trees whose numbers are written back as they came, such as 1e3, 1.0 or -0. */
public final class ExactNumbers extends ValueDeserializer<JsonNode> {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ExactNumbers() {}

  public static JacksonModule module() {
    return new SimpleModule("exact numbers").addDeserializer(JsonNode.class, new ExactNumbers());
  }

  /** The number that a text spells, which is written as that text. */
  public static JsonNode of(String text) {
    return new DecimalNode(new VerbatimDecimal(text));
  }

  /** The parser limits the depth of the recursion. */
  @Override
  public JsonNode deserialize(JsonParser in, DeserializationContext context) {
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
          in.nextToken();
          object.set(name, deserialize(in, context));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          array.add(deserialize(in, context));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.stringNode(in.getString());
      case VALUE_NUMBER_INT -> integer(in);
      case VALUE_NUMBER_FLOAT -> decimal(in, context);
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(in.getBooleanValue());
      case VALUE_NULL -> NODES.nullNode();
      default -> context.reportInputMismatch(JsonNode.class, "Not a JSON value");
    };
  }

  @Override
  public JsonNode getNullValue(DeserializationContext context) {
    return NODES.nullNode();
  }

  private static JsonNode integer(JsonParser in) {
    return switch (in.getNumberType()) {
      case INT ->
          in.getIntValue() == 0 && in.getStringLength() > 1
              ? of(in.getString())
              : NODES.numberNode(in.getIntValue());
      case LONG -> NODES.numberNode(in.getLongValue());
      default -> NODES.numberNode(in.getBigIntegerValue());
    };
  }

  private static JsonNode decimal(JsonParser in, DeserializationContext context) {
    try {
      return of(in.getString());
    } catch (NumberFormatException e) {
      return context.reportInputMismatch(JsonNode.class, "A number's exponent is out of range");
    }
  }

  /** Jackson writes a decimal with its {@code toString}, and its node cannot change that. */
  private static final class VerbatimDecimal extends BigDecimal {
    private static final long serialVersionUID = 1;

    private final String text;

    VerbatimDecimal(String text) {
      super(text);
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
