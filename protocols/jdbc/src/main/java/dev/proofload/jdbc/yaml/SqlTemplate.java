package dev.proofload.jdbc.yaml;

import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.TextTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL in which each placeholder has become a bound parameter. No value ever enters the text. */
record SqlTemplate(String sql, List<ValueSource> parameters) {
  /** Stands for a placeholder while the SQL is cut into tokens. YAML has let none through. */
  private static final String PLACEHOLDER_MARK = "\uffff";

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n]*+|/\\*.*?(?:\\*/|\\z))"
              + "|(?<odd>(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|(?<![\\w$])\\$(?<tag>\\w*+)\\$.*?(?:\\$\\k<tag>\\$|\\z))"
              + "|(?<name>\"[^\"]*+\"|`[^`]*+`)"
              + "|(?<text>'(?:[^']++|'')*+')"
              + "|\\?\\??|"
              + PLACEHOLDER_MARK,
          Pattern.DOTALL);
  private static final Pattern TYPE_BEFORE =
      Pattern.compile(
          "(?is).*(\\b(date|time|timestamp|timestamptz|interval|uuid|jsonb?|out time zone|with time zone)\\s*|\\b[bnx]|u&)");
  private static final Pattern NAME_CHARACTER = Pattern.compile("[\\w." + PLACEHOLDER_MARK + "]");
  private static final Pattern TABLE_BEFORE =
      Pattern.compile("(?is).*\\b(join|into|update|table|order by|group by)\\s+");

  static SqlTemplate of(YamlNode node, Function<TemplatePart, ValueSource> compile) {
    List<TemplatePart> parts = TemplatePart.split(node);
    List<TemplatePart> placeholders =
        new ArrayList<>(parts.stream().filter(TemplatePart::isPlaceholder).toList());
    String text =
        String.join(
            "",
            parts.stream()
                .map(
                    p ->
                        p.isPlaceholder()
                            ? PLACEHOLDER_MARK
                            : p.text().replace(PLACEHOLDER_MARK, ""))
                .toList());
    List<ValueSource> parameters = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    Matcher token = TOKEN.matcher(text);
    while (token.find()) {
      String found = token.group();
      if (found.equals("?")) {
        throw node.location()
            .find("?")
            .error("Write ${name} for a value, or ?? for the ? operator.");
      }
      List<String> literals = List.of(found.split(PLACEHOLDER_MARK, -1));
      List<TemplatePart> own = placeholders.subList(0, literals.size() - 1);
      if (token.group("comment") != null) {
        found = found.replace(PLACEHOLDER_MARK, "");
      } else if (!own.isEmpty()) {
        String problem = whyNotBindable(token, text);
        if (!problem.isEmpty()) {
          throw node.location()
              .find(own.getFirst().written())
              .error("A value is bound as a parameter, " + problem);
        }
        List<ValueSource> values = own.stream().map(compile).toList();
        parameters.add(found.equals(PLACEHOLDER_MARK) ? values.getFirst() : quoted(found, values));
        found = "?";
      }
      own.clear();
      token.appendReplacement(sql, Matcher.quoteReplacement(found));
    }
    return new SqlTemplate(token.appendTail(sql).toString(), List.copyOf(parameters));
  }

  /** A whole literal such as {@code '%${word}%'} becomes one parameter. */
  private static ValueSource quoted(String literal, List<ValueSource> values) {
    String inside = literal.substring(1, literal.length() - 1).replace("''", "'");
    return new TextTemplate(List.of(inside.split(PLACEHOLDER_MARK, -1)), values);
  }

  private static String whyNotBindable(Matcher token, String text) {
    String before = text.substring(Math.max(0, token.start() - 40), token.start());
    String after = text.substring(token.end(), Math.min(text.length(), token.end() + 1));
    if (token.group("odd") != null) {
      return "so it cannot be inside E'…' or $$…$$. Use plain quotes, or a procedure.";
    } else if (TYPE_BEFORE.matcher(before).matches() && token.group("text") != null) {
      return "so no type can come before it. Write cast('…' as date), with your type.";
    } else if (token.group("name") != null
        || (token.group("text") == null
            && (TABLE_BEFORE.matcher(before).matches()
                || NAME_CHARACTER
                    .matcher(before.substring(Math.max(0, before.length() - 1)) + after)
                    .find()))) {
      return "so it cannot be a table or column, or part of a word. For text, use 'single quotes'.";
    }
    return "";
  }
}
