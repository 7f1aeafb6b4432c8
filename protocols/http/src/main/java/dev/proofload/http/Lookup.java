package dev.proofload.http;

import dev.proofload.BadInput;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.plan.json.ExactNumbers;
import dev.proofload.plan.json.JsonPaths;
import dev.proofload.text.Expressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.select.Evaluator;
import org.jsoup.select.QueryParser;
import org.jsoup.select.Selector;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A compiled way to find values in a {@link Response}, which all users may share. The factories
 * throw {@link BadInput} for a malformed expression, so a plan can check its own before any load.
 */
public final class Lookup {
  /** Keeps numbers as the server wrote them, so that 19.90 is not saved as 19.9. */
  static final JsonMapper JSON =
      JsonMapper.builder()
          .annotationIntrospector(new UnshadedAnnotations())
          .addModule(ExactNumbers.module())
          .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final int MAX_CACHED = 1024;
  private static final Map<String, Lookup> PATHS = new ConcurrentHashMap<>();
  private static final Map<String, Lookup> PATTERNS = new ConcurrentHashMap<>();
  private static final Map<String, Evaluator> SELECTORS = new ConcurrentHashMap<>();

  @FunctionalInterface
  interface Search {
    List<String> in(Response response, int most);
  }

  private record TreeSearch(JsonPaths.Path path, List<JsonNode> values) implements Search {
    List<JsonNode> in(JsonNode tree) {
      return path.in(tree, values);
    }

    @Override
    public List<String> in(Response response, int most) {
      List<JsonNode> found = in(response.tree());
      return found.size() == 1
          ? List.of(JsonPaths.text(found.getFirst()))
          : found.stream().limit(most).map(JsonPaths::text).toList();
    }
  }

  private record PatternSearch(Pattern pattern) implements Search {
    @Override
    public List<String> in(Response response, int most) {
      return in(response.text(), most);
    }

    List<String> in(String text, int most) {
      return Expressions.matches(pattern, text).limit(most).toList();
    }
  }

  private final String description;
  private final Search search;

  private Lookup(String description, Search search) {
    this.description = description;
    this.search = search;
  }

  /** A JSONPath such as {@code $.items[0].id}. */
  public static Lookup json(String path) {
    return cached(PATHS, path, text -> jsonTemplate(List.of(text)).apply(List.of()));
  }

  /**
   * A JSONPath with a value between each two of its pieces: a name, an index, an operand of a
   * filter or a part of a string. The function binds the values, which never become syntax.
   */
  public static Function<List<JsonNode>, Lookup> jsonTemplate(List<String> pieces) {
    String text = String.join("…", pieces);
    JsonPaths.Path path = JsonPaths.compile(pieces);
    return values -> {
      if (values.size() != pieces.size() - 1) {
        throw new BadInput("Give one value for each gap between the pieces of a JSONPath.");
      }
      return new Lookup(text, new TreeSearch(path, values));
    };
  }

  /** The text of the elements that a CSS selector matches. */
  public static Lookup css(String selector) {
    return css(selector, "");
  }

  /** An attribute of the elements that a CSS selector matches, or their text if it is empty. */
  public static Lookup css(String selector, String attribute) {
    Evaluator query = cached(SELECTORS, selector, Lookup::compileSelector);
    return new Lookup(
        selector,
        (response, most) ->
            response
                .page()
                .selectStream(query)
                .filter(element -> attribute.isEmpty() || element.hasAttr(attribute))
                .limit(most)
                .map(element -> attribute.isEmpty() ? element.text() : element.attr(attribute))
                .toList());
  }

  /** A pattern's first group, or its whole match if it has no group. */
  public static Lookup regex(String pattern) {
    return cached(PATTERNS, pattern, Lookup::compilePattern);
  }

  public static Lookup header(String name) {
    return new Lookup("the header " + name, (response, most) -> response.headers(name));
  }

  /** What a {@link #regex} finds in this lookup's values, such as the id in a Location. */
  public Lookup then(Lookup regex) {
    return mapValues(regex + " in " + description, found -> regex.first(found).stream());
  }

  /** This lookup's values without their percent-encoding, as when they stood in a link. */
  public Lookup decoded() {
    return mapValues(
        description, found -> Stream.of(PercentEncoding.decode(PercentEncoding.encodeUrl(found))));
  }

  private Lookup mapValues(String name, Function<String, Stream<String>> change) {
    return new Lookup(
        name,
        (response, most) -> response.findAll(this).stream().flatMap(change).limit(most).toList());
  }

  /** A JSONPath's first match, with its type. Other lookups find nothing in a tree. */
  public Optional<JsonNode> first(JsonNode tree) {
    List<JsonNode> found = all(tree);
    return found.isEmpty() ? Optional.empty() : Optional.of(found.getFirst());
  }

  /** All of a JSONPath's matches, with their types. */
  public List<JsonNode> all(JsonNode tree) {
    return search instanceof TreeSearch path ? path.in(tree) : List.of();
  }

  /** A pattern's first match in any text, such as a message. Other lookups find nothing there. */
  public Optional<String> first(String text) {
    return search instanceof PatternSearch pattern
        ? pattern.in(text, 1).stream().findFirst()
        : Optional.empty();
  }

  List<String> in(Response response, int most) {
    return search.in(response, most);
  }

  @Override
  public String toString() {
    return description;
  }

  private static Evaluator compileSelector(String selector) {
    try {
      return QueryParser.parse(selector);
    } catch (Selector.SelectorParseException | IllegalArgumentException e) {
      throw Expressions.malformed(
          selector, "a CSS selector", "Write one such as input[name=_csrf].");
    }
  }

  private static Lookup compilePattern(String text) {
    return new Lookup(text, new PatternSearch(Expressions.regex(text)));
  }

  private static <T> T cached(Map<String, T> cache, String text, Function<String, T> compile) {
    T compiled = cache.get(text);
    if (compiled == null) {
      Expressions.checkLength(text);
      compiled = compile.apply(text);
      if (cache.size() >= MAX_CACHED) {
        cache.clear();
      }
      cache.put(text, compiled);
    }
    return compiled;
  }
}
