package dev.proofload.plan.step;

import dev.proofload.plan.value.Part;
import dev.proofload.plan.value.Template;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL in which each placeholder has become a bound parameter. No value ever enters the text. */
record SqlTemplate(String sql, List<Value> parameters) {
  /** Stands for a placeholder while the SQL is cut into tokens. YAML has let none through. */
  private static final String HOLE = "\uffff";

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n]*+|/\\*.*?(?:\\*/|\\z))"
              + "|(?<odd>(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|(?<![\\w$])\\$(?<tag>\\w*+)\\$.*?(?:\\$\\k<tag>\\$|\\z))"
              + "|(?<name>\"[^\"]*+\"|`[^`]*+`)"
              + "|(?<text>'(?:[^']++|'')*+')"
              + "|\\?\\??|"
              + HOLE,
          Pattern.DOTALL);
  private static final Pattern TYPE_BEFORE =
      Pattern.compile(
          "(?is).*(\\b(date|time|timestamp|timestamptz|interval|uuid|jsonb?|out time zone|with time zone)\\s*|\\b[bnx]|u&)");
  private static final Pattern NAME_CHARACTER = Pattern.compile("[\\w." + HOLE + "]");
  private static final Pattern TABLE_BEFORE =
      Pattern.compile("(?is).*\\b(join|into|update|table|order by|group by)\\s+");

  static SqlTemplate of(Node node, Function<Part, Value> compile) {
    List<Part> parts = Part.split(node);
    List<Part> holes = new ArrayList<>(parts.stream().filter(Part::hole).toList());
    String text =
        String.join(
            "", parts.stream().map(p -> p.hole() ? HOLE : p.text().replace(HOLE, "")).toList());
    List<Value> parameters = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    Matcher token = TOKEN.matcher(text);
    while (token.find()) {
      String found = token.group();
      if (found.equals("?")) {
        throw node.place()
            .find("?")
            .mistake("Write ${name} for a value, or ?? for the ? operator.");
      }
      List<String> literals = List.of(found.split(HOLE, -1));
      List<Part> own = holes.subList(0, literals.size() - 1);
      if (token.group("comment") != null) {
        found = found.replace(HOLE, "");
      } else if (!own.isEmpty()) {
        String refusal = refusal(token, text);
        if (!refusal.isEmpty()) {
          throw node.place()
              .find(own.getFirst().written())
              .mistake("A value is bound as a parameter, " + refusal);
        }
        List<Value> values = own.stream().map(compile).toList();
        parameters.add(found.equals(HOLE) ? values.getFirst() : quoted(found, values));
        found = "?";
      }
      own.clear();
      token.appendReplacement(sql, Matcher.quoteReplacement(found));
    }
    return new SqlTemplate(token.appendTail(sql).toString(), List.copyOf(parameters));
  }

  /** A whole literal such as {@code '%${word}%'} becomes one parameter. */
  private static Value quoted(String literal, List<Value> values) {
    String inside = literal.substring(1, literal.length() - 1).replace("''", "'");
    return new Template(List.of(inside.split(HOLE, -1)), values);
  }

  private static String refusal(Matcher token, String text) {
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
