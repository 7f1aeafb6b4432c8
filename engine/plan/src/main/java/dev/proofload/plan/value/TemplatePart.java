package dev.proofload.plan.value;

import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A piece of a template: literal text, or the inside of a {@code ${…}}.
 *
 * @param isPlaceholder whether it is a placeholder
 */
public record TemplatePart(String text, boolean isPlaceholder) {
  private static final Pattern TYPE = Pattern.compile(":\\s*(number|text|json)\\s*$");

  /**
   * Literals and placeholders in turn, with a literal at each end. <code>$${</code> is an escape.
   */
  public static List<TemplatePart> split(YamlNode node) {
    String text = node.text();
    List<TemplatePart> parts = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int from = 0;
    for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", from)) {
      if (open > from && text.charAt(open - 1) == '$') {
        literal.append(text, from, open).append('{');
        from = open + 2;
        continue;
      }
      int close = text.indexOf('}', open);
      if (close < 0) {
        throw node.location()
            .find("${")
            .error("This ${ is not closed. Write $${ to send it as it is.");
      }
      parts.add(new TemplatePart(literal.append(text, from, open).toString(), false));
      parts.add(new TemplatePart(text.substring(open + 2, close), true));
      literal.setLength(0);
      from = close + 1;
    }
    parts.add(new TemplatePart(literal.append(text, from, text.length()).toString(), false));
    return parts;
  }

  /** The names of all the placeholders in a node. */
  static List<String> namesIn(YamlNode node) {
    List<String> names = new ArrayList<>();
    node.walk(
        inner -> {
          if (inner instanceof YamlNode.Scalar) {
            split(inner).stream()
                .filter(TemplatePart::isPlaceholder)
                .map(TemplatePart::name)
                .forEach(names::add);
          }
        });
    return names;
  }

  /** Text as a step is named after it: {@code /items/{id}}. */
  public static String asName(YamlNode node) {
    return split(node).stream()
        .map(part -> part.isPlaceholder ? "{" + part.name() + "}" : part.text)
        .collect(Collectors.joining());
  }

  /** A placeholder's name, without a type such as {@code :number}. */
  public String name() {
    return TYPE.matcher(text).replaceFirst("").strip();
  }

  /** A placeholder's type, or nothing. */
  String type() {
    return text.strip().substring(name().length()).replace(":", "").strip();
  }

  public String written() {
    return isPlaceholder ? "${" + text + "}" : text.replace("${", "$${");
  }
}
