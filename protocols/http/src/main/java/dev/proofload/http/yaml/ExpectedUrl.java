package dev.proofload.http.yaml;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.http.Http;
import dev.proofload.http.Response;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.http.message.Url;
import dev.proofload.plan.Values;
import dev.proofload.plan.spi.StepChecks.Check;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.TextTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The address at which a step must end.
 *
 * @param origin empty if any will do
 * @param segments of the path, percent-encoded, so that only a written {@code *} is a wildcard
 */
record ExpectedUrl(String origin, List<String> segments) {
  private static final Pattern IN_HOST = Pattern.compile("[a-zA-Z]+://[^/]*");

  /** A servlet container adds this to redirects until it has seen its cookie. */
  private static final Pattern SESSION_ID = Pattern.compile("(?i);jsessionid=[^/;]*");

  static Check<Response> check(YamlNode node, VariableScope scope, String baseUrl) {
    ExpectedUrl base = parse(baseUrl.isEmpty() ? "/" : Http.checkUrl(baseUrl));
    Function<Values, ExpectedUrl> expected = compile(node, scope);
    String written = UrlTemplate.name(node);
    return new Check<>(
        "URL",
        (values, reply) -> {
          ExpectedUrl actual = parse(reply.url());
          ExpectedUrl wanted = expected.apply(values);
          if (wanted.matches(actual, base)) {
            return Optional.empty();
          }
          boolean prefixed =
              wanted.origin.isEmpty() && !base.segments.isEmpty() && !wanted.startsWith(base);
          return Optional.of(
              "is %s, not %s%s".formatted(actual, written, prefixed ? " under " + base : ""));
        });
  }

  private static Function<Values, ExpectedUrl> compile(YamlNode node, VariableScope scope) {
    List<String> literals = new ArrayList<>();
    List<ValueSource> placeholders = new ArrayList<>();
    String sample = "";
    for (TemplatePart part : TemplatePart.split(node)) {
      if (part.isPlaceholder()) {
        ValueSource value = scope.placeholder(node, part);
        boolean raw = sample.isEmpty() || IN_HOST.matcher(sample).matches();
        boolean inPath = !sample.contains("?") && !sample.contains("#");
        placeholders.add(inPath ? values -> encoded(value.text(values), part, raw) : values -> "");
      } else {
        literals.add(part.text());
      }
      sample += part.isPlaceholder() ? "1" : part.text();
    }
    TextTemplate template = new TextTemplate(literals, placeholders);
    if (placeholders.isEmpty()) {
      ExpectedUrl fixed = node.location().locateErrors(() -> parse(literals.getFirst()));
      return values -> fixed;
    } else if (!literals.getFirst().isEmpty() && !Url.isAbsolute(sample)) {
      node.location().locateErrors(() -> parse(literals.getFirst()));
    }
    return values -> {
      try {
        return parse(template.text(values));
      } catch (BadInput e) { // A bad link from the server fails an iteration, not the run.
        throw new Failure("bad URL", String.valueOf(e.getMessage()));
      }
    };
  }

  /** As in a request's URL, a value at the start is a link, and one in the host is a host. */
  private static String encoded(String text, TemplatePart part, boolean raw) {
    if (text.isEmpty()) {
      throw new Failure(
          "empty value",
          Text.plain(part.written()) + " is empty, so the URL would name another resource");
    }
    return raw ? text.replace("*", "%2A") : PercentEncoding.encodeValue(text);
  }

  private static ExpectedUrl parse(String text) {
    boolean absolute = Url.isAbsolute(text);
    if (!absolute && !text.startsWith("/")) {
      throw new BadInput("The expected URL must be a path such as /orders/7, or a whole URL.");
    }
    Url url = Url.parse(absolute ? text : "http://host" + text);
    return new ExpectedUrl(
        absolute ? url.origin().toString() : "",
        Stream.of(SESSION_ID.matcher(url.path()).replaceAll("").split("/")).skip(1).toList());
  }

  /**
   * A path is added to the base's, as a request's is. It starts at the root on another server, and
   * if it already has the base's path, as a server's own link does.
   */
  private boolean matches(ExpectedUrl actual, ExpectedUrl base) {
    if (!origin.isEmpty()) {
      return matches(actual);
    }
    List<String> joined = Stream.concat(base.segments.stream(), segments.stream()).toList();
    boolean fromRoot = startsWith(base) || !actual.origin.equalsIgnoreCase(base.origin);
    return new ExpectedUrl("", joined).matches(actual) || (fromRoot && matches(actual));
  }

  private boolean startsWith(ExpectedUrl base) {
    int length = base.segments.size();
    return segments.size() >= length && segments.subList(0, length).equals(base.segments);
  }

  private boolean matches(ExpectedUrl actual) {
    if (segments.size() != actual.segments.size()
        || !(origin.isEmpty() || origin.equalsIgnoreCase(actual.origin))) {
      return false;
    }
    for (int i = 0; i < segments.size(); i++) {
      String wanted = segments.get(i);
      String found = actual.segments.get(i);
      if (wanted.equals("*") ? found.isEmpty() : !sameSegment(wanted, found)) {
        return false;
      }
    }
    return true;
  }

  private static boolean sameSegment(String one, String other) {
    return one.equals(other) || PercentEncoding.decode(one).equals(PercentEncoding.decode(other));
  }

  @Override
  public String toString() {
    return origin + "/" + String.join("/", segments);
  }
}
