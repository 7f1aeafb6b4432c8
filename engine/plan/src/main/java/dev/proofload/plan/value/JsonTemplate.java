package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;

/** Compiles YAML to JSON text in which only the placeholders are left to write. */
public final class JsonTemplate {
  /** What ends a record in JSON Lines, and in RFC 7464 and SignalR. */
  private static final Pattern RECORD_END = Pattern.compile("[\\n\\x1e]");

  /** A placeholder may stand for a property's name, quotes and all. */
  private static final ObjectReader LENIENT =
      ValueSource.EXACT_JSON
          .with(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final List<String> literals = new ArrayList<>();
  private final List<ValueSource> placeholders = new ArrayList<>();
  private final StringBuilder literal = new StringBuilder();

  private JsonTemplate() {}

  /** A value whose text is the JSON. */
  public static ValueSource of(YamlNode node, VariableScope scope) {
    JsonTemplate json = new JsonTemplate();
    json.write(node, scope);
    return json.finish();
  }

  /** The value that YAML stands for, with its type. */
  public static ValueSource typed(YamlNode node, VariableScope scope) {
    if (node instanceof YamlNode.Scalar s && !s.isNull() && !s.isBoolean() && !s.isNumber()) {
      return scope.value(node);
    }
    ValueSource json = of(node, scope);
    return json instanceof ValueSource.Constant fixed
        ? new ValueSource.Constant(ValueSource.EXACT_JSON.readTree(fixed.value().toString()))
        : values -> ValueSource.EXACT_JSON.readTree(json.text(values));
  }

  /** The same for JSON that is already text, with placeholders inside or outside its strings. */
  public static ValueSource ofText(TextTemplate text) {
    JsonTemplate json = new JsonTemplate();
    boolean inString = false;
    for (int i = 0; i < text.literals().size(); i++) {
      String piece = text.literals().get(i);
      json.literal.append(piece);
      for (int at = 0; at < piece.length(); at += piece.charAt(at) == '\\' ? 2 : 1) {
        inString ^= piece.charAt(at) == '"';
      }
      if (i < text.placeholders().size()) {
        ValueSource value = text.placeholders().get(i);
        json.addPlaceholder(
            inString
                ? values -> escaped(value.text(values))
                : values -> unquotedJson(value, values));
      }
    }
    return json.finish();
  }

  /** Whether text is a JSON object or array once its values are in, or a series of them. */
  public static boolean isJson(TextTemplate text) {
    // A digit fits inside a string, as a value, and as a part of a number.
    String sample = String.join("1", text.literals());
    return isContainer(sample)
        || RECORD_END
            .splitAsStream(sample)
            .filter(line -> !line.isBlank())
            .allMatch(JsonTemplate::isContainer);
  }

  private static boolean isContainer(String text) {
    try {
      return LENIENT.readTree(text).isContainer();
    } catch (JacksonException notJson) {
      return false;
    }
  }

  /** A value as JSON. */
  public static String json(Object value) {
    return value instanceof String text ? '"' + escaped(text) + '"' : value.toString();
  }

  /** With no quotes around it, the author means a number or boolean if the text is one. */
  private static String unquotedJson(ValueSource value, Values values) {
    Object found = value.evaluate(values);
    return found instanceof String text
            && (YamlNode.Scalar.isNumber(text) || text.equals("true") || text.equals("false"))
        ? text
        : json(found);
  }

  /** Text as it stands between JSON's quotes. */
  public static String escaped(String text) {
    StringBuilder escaped = new StringBuilder(text.length() + 8);
    JsonStringEncoder.getInstance().quoteAsString(text, escaped);
    return escaped.toString();
  }

  private void write(YamlNode node, VariableScope scope) {
    String comma = "";
    switch (node) {
      case YamlNode.Mapping mapping -> {
        literal.append('{');
        for (YamlNode.Entry entry : mapping.entries()) {
          literal.append(comma);
          ValueSource key = scope.value(entry.key());
          put(key instanceof ValueSource.Constant ? key : key::text);
          literal.append(':');
          write(entry.value(), scope);
          comma = ",";
        }
        literal.append('}');
      }
      case YamlNode.Sequence list -> {
        literal.append('[');
        for (YamlNode item : list.items()) {
          literal.append(comma);
          write(item, scope);
          comma = ",";
        }
        literal.append(']');
      }
      case YamlNode.Scalar s when s.isNull() -> literal.append("null");
      case YamlNode.Scalar s when s.isBoolean() ->
          literal.append(s.text().toLowerCase(Locale.ROOT));
      case YamlNode.Scalar s when s.isNumber() -> literal.append(s.text());
      case YamlNode.Scalar s -> put(scope.value(s));
    }
  }

  private void put(ValueSource value) {
    if (value instanceof ValueSource.Constant fixed) {
      literal.append(json(fixed.value()));
    } else {
      addPlaceholder(values -> json(value.evaluate(values)));
    }
  }

  private void addPlaceholder(ValueSource value) {
    literals.add(literal.toString());
    literal.setLength(0);
    placeholders.add(value);
  }

  private ValueSource finish() {
    literals.add(literal.toString());
    return new TextTemplate(List.copyOf(literals), List.copyOf(placeholders)).simplify();
  }
}
