package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.Node;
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
      Value.EXACT
          .with(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final List<String> literals = new ArrayList<>();
  private final List<Value> holes = new ArrayList<>();
  private final StringBuilder literal = new StringBuilder();

  private JsonTemplate() {}

  /** A value whose text is the JSON. */
  public static Value of(Node node, Scope scope) {
    JsonTemplate json = new JsonTemplate();
    json.write(node, scope);
    return json.finish();
  }

  /** The value that YAML stands for, with its type. */
  public static Value typed(Node node, Scope scope) {
    if (node instanceof Node.Scalar s && !s.isNull() && !s.isBoolean() && !s.isNumber()) {
      return scope.value(node);
    }
    Value json = of(node, scope);
    return json instanceof Value.Fixed fixed
        ? new Value.Fixed(Value.EXACT.readTree(fixed.value().toString()))
        : values -> Value.EXACT.readTree(json.text(values));
  }

  /** The same for JSON that is already text, with placeholders inside or outside its strings. */
  public static Value ofText(Template text) {
    JsonTemplate json = new JsonTemplate();
    boolean inString = false;
    for (int i = 0; i < text.literals().size(); i++) {
      String piece = text.literals().get(i);
      json.literal.append(piece);
      for (int at = 0; at < piece.length(); at += piece.charAt(at) == '\\' ? 2 : 1) {
        inString ^= piece.charAt(at) == '"';
      }
      if (i < text.holes().size()) {
        Value value = text.holes().get(i);
        json.hole(inString ? values -> escaped(value.text(values)) : values -> bare(value, values));
      }
    }
    return json.finish();
  }

  /** Whether text is a JSON object or array once its values are in, or a series of them. */
  public static boolean isJson(Template text) {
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
  private static String bare(Value value, Values values) {
    Object found = value.of(values);
    return found instanceof String text
            && (Node.Scalar.isNumber(text) || text.equals("true") || text.equals("false"))
        ? text
        : json(found);
  }

  /** Text as it stands between JSON's quotes. */
  public static String escaped(String text) {
    StringBuilder escaped = new StringBuilder(text.length() + 8);
    JsonStringEncoder.getInstance().quoteAsString(text, escaped);
    return escaped.toString();
  }

  private void write(Node node, Scope scope) {
    String comma = "";
    switch (node) {
      case Node.Mapping mapping -> {
        literal.append('{');
        for (Node.Entry entry : mapping.entries()) {
          literal.append(comma);
          Value key = scope.value(entry.key());
          put(key instanceof Value.Fixed ? key : key::text);
          literal.append(':');
          write(entry.value(), scope);
          comma = ",";
        }
        literal.append('}');
      }
      case Node.Sequence list -> {
        literal.append('[');
        for (Node item : list.items()) {
          literal.append(comma);
          write(item, scope);
          comma = ",";
        }
        literal.append(']');
      }
      case Node.Scalar s when s.isNull() -> literal.append("null");
      case Node.Scalar s when s.isBoolean() -> literal.append(s.text().toLowerCase(Locale.ROOT));
      case Node.Scalar s when s.isNumber() -> literal.append(s.text());
      case Node.Scalar s -> put(scope.value(s));
    }
  }

  private void put(Value value) {
    if (value instanceof Value.Fixed fixed) {
      literal.append(json(fixed.value()));
    } else {
      hole(values -> json(value.of(values)));
    }
  }

  private void hole(Value value) {
    literals.add(literal.toString());
    literal.setLength(0);
    holes.add(value);
  }

  private Value finish() {
    literals.add(literal.toString());
    return new Template(List.copyOf(literals), List.copyOf(holes)).simplest();
  }
}
