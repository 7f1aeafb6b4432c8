package dev.proofload.plan.step;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.Http;
import dev.proofload.plan.Values;
import dev.proofload.plan.value.Part;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Template;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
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

  private final Value template;
  private final List<Value> values = new ArrayList<>();
  private final String base;
  private final String home;
  private final String basePath;

  UrlTemplate(Node node, Scope scope, String base) {
    this.base = base;
    String plain = base.isEmpty() ? "" : Http.checkUrl(base);
    home = origin(plain);
    basePath = plain.substring(home.length()).replaceFirst("/?$", "/");
    List<String> literals = new ArrayList<>();
    List<Value> holes = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    StringBuilder sofar = new StringBuilder();
    for (Part part : Part.split(node)) {
      String text = withoutBraces(part.text());
      if (part.hole()) {
        Value value = scope.hole(node, part);
        boolean link = sofar.isEmpty();
        text = "";
        if (!link && !ABSOLUTE.matcher(sofar).matches()) {
          values.add(value);
          text = "{" + part.name().replaceAll("[^\\w.-]", "_") + "}";
        } else if (value instanceof Value.Fixed fixed) {
          text = withoutBraces(fixed.value().toString());
          if (text.isEmpty() && node.text().equals(part.written())) {
            throw node.mistake(Text.plain(part.written()) + " is empty. Give it a path or a URL.");
          }
        } else {
          literals.add(literal.toString());
          literal.setLength(0);
          // A setting may be an optional prefix. Anything else that is empty went missing.
          boolean optional =
              scope.constants().settings().containsKey(part.name())
                  && !node.text().equals(part.written());
          Value given = optional ? value : user -> nonEmpty(value.text(user), part);
          holes.add(link ? user -> link(given.text(user)) : user -> host(given.text(user)));
          sofar.append('x');
        }
      }
      literal.append(text);
      sofar.append(text);
    }
    literals.add(literal.toString());
    template = new Template(literals, holes).simplest();
    if (template instanceof Value.Fixed fixed) {
      node.place().blame(() -> checked(fixed.value().toString()));
    }
  }

  /** The default name of a step: the URL as written, without its base, query and parameters. */
  static String name(Node node) {
    return Part.asName(node).replaceFirst("^\\{base}(?=.)", "").replaceAll("(?s)[?#].*|;[^/]*", "");
  }

  String template(Values user) {
    if (template instanceof Value.Fixed) {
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
  boolean isHome(String filled) {
    return base.isEmpty() || origin(filled).isEmpty() || origin(Http.checkUrl(filled)).equals(home);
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

  private static String nonEmpty(String text, Part part) {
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
