package dev.proofload.http.yaml;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.Http;
import dev.proofload.plan.Values;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.TextTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A step's path or URL, as a template for {@link Http}. A placeholder at its start is a link, and
 * one in its host is a host; the others become values, which {@code Http} encodes.
 */
final class UrlTemplate {
  private static final Pattern ABSOLUTE = Pattern.compile("[a-zA-Z]+://[^/?#]*");
  private static final Pattern HOST = Pattern.compile("[\\w.:\\[\\]-]*");

  private final ValueSource template;
  private final List<ValueSource> values = new ArrayList<>();
  private final String base;
  private final String baseOrigin;
  private final String basePath;

  UrlTemplate(YamlNode node, VariableScope scope, String base) {
    this.base = base;
    String plain = base.isEmpty() ? "" : Http.checkUrl(base);
    baseOrigin = origin(plain);
    basePath = plain.substring(baseOrigin.length()).replaceFirst("/?$", "/");
    List<String> literals = new ArrayList<>();
    List<ValueSource> placeholders = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    StringBuilder sofar = new StringBuilder();
    for (TemplatePart part : TemplatePart.split(node)) {
      String text = withoutBraces(part.text());
      if (part.isPlaceholder()) {
        ValueSource value = scope.placeholder(node, part);
        boolean link = sofar.isEmpty();
        text = "";
        if (!link && !ABSOLUTE.matcher(sofar).matches()) {
          values.add(value);
          text = "{" + part.name().replaceAll("[^\\w.-]", "_") + "}";
        } else if (value instanceof ValueSource.Constant fixed) {
          text = withoutBraces(fixed.value().toString());
          if (text.isEmpty() && node.text().equals(part.written())) {
            throw node.error(Text.plain(part.written()) + " is empty. Give it a path or a URL.");
          }
        } else {
          literals.add(literal.toString());
          literal.setLength(0);
          // A setting may be an optional prefix. Any other empty value is a mistake.
          boolean optional =
              scope.constants().settings().containsKey(part.name())
                  && !node.text().equals(part.written());
          ValueSource given = optional ? value : user -> nonEmpty(value.text(user), part);
          placeholders.add(link ? user -> link(given.text(user)) : user -> host(given.text(user)));
          sofar.append('x');
        }
      }
      literal.append(text);
      sofar.append(text);
    }
    literals.add(literal.toString());
    template = new TextTemplate(literals, placeholders).simplify();
    if (template instanceof ValueSource.Constant fixed) {
      node.location().locateErrors(() -> checked(fixed.value().toString()));
    }
  }

  /** The default name of a step: the URL as written, without its base, query and parameters. */
  static String name(YamlNode node) {
    return TemplatePart.asName(node)
        .replaceFirst("^\\{base}(?=.)", "")
        .replaceAll("(?s)[?#].*|;[^/]*", "");
  }

  String template(Values user) {
    if (template instanceof ValueSource.Constant) {
      return template.text(user);
    }
    try {
      return checked(template.text(user));
    } catch (BadInput e) { // A bad link from the server fails an iteration, not the run.
      throw new Failure("bad URL", String.valueOf(e.getMessage()));
    }
  }

  Object[] values(Values user) {
    Object[] filled = new Object[values.size()];
    for (int i = 0; i < filled.length; i++) {
      filled[i] = values.get(i).text(user);
    }
    return filled;
  }

  /** Whether a template leads to the base's server, the only one that gets the plan's headers. */
  boolean isBaseOrigin(String filled) {
    return base.isEmpty()
        || origin(filled).isEmpty()
        || origin(Http.checkUrl(filled)).equals(baseOrigin);
  }

  private String checked(String url) {
    if (!origin(url).isEmpty()) {
      Http.checkUrl(origin(url));
    } else if (base.isEmpty()) {
      throw new BadInput(
          "A path needs a base URL. Add 'base:' to the plan, or give --set base=URL.");
    }
    return url;
  }

  /** A server's own links already have the base's path. */
  private String link(String link) {
    boolean rooted = basePath.length() > 1 && link.startsWith(basePath);
    return withoutBraces(rooted ? link.substring(basePath.length() - 1) : link);
  }

  private static String nonEmpty(String text, TemplatePart part) {
    if (text.isBlank()) {
      throw new Failure(
          "empty value",
          Text.plain(part.written()) + " is empty, so the URL would name another resource");
    }
    return text;
  }

  private static String host(String text) {
    if (!HOST.matcher(text).matches()) {
      throw new Failure("bad value", "A value in a URL's host is not a host name or a port");
    }
    return text;
  }

  private static String origin(String url) {
    if (url.startsWith("/")) {
      return "";
    }
    var absolute = ABSOLUTE.matcher(url);
    return absolute.lookingAt() ? absolute.group() : "";
  }

  private static String withoutBraces(String text) {
    return text.replace("{", "%7B").replace("}", "%7D");
  }
}
