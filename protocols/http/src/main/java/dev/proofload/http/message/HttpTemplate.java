package dev.proofload.http.message;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A method and a path or URL with {@code {placeholders}}, parsed once for all users. */
public final class HttpTemplate {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\w.-]*)}");
  private static final Pattern ROOT = Pattern.compile("[^:]*://[^/?#]*");
  private static final int MAX_CACHED = 4096;
  private static final Map<Key, HttpTemplate> CACHE = new ConcurrentHashMap<>();

  private record Key(String method, String text, @Nullable Url base) {
    @Override
    public int hashCode() {
      return text.hashCode() + method.length();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A shortcut: sessions share their parsed base.
    public boolean equals(Object other) {
      return other instanceof Key key
          && text.equals(key.text)
          && method.equals(key.method)
          && (base == key.base || (base != null && base.equals(key.base)));
    }
  }

  private final String method;
  private final String stepName;
  private final Url root;
  private final List<String> literals = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final int pathPlaceholders;
  private final @Nullable Url constantUrl;

  public static HttpTemplate of(String method, String text, @Nullable Url base) {
    Key key = new Key(method, text, base);
    HttpTemplate template = CACHE.get(key);
    if (template == null) {
      template = new HttpTemplate(method, text, base);
      if (CACHE.size() >= MAX_CACHED) {
        CACHE.clear(); // A scenario that concatenates its URLs makes a template of each.
      }
      CACHE.put(key, template);
    }
    return template;
  }

  private HttpTemplate(String method, String text, @Nullable Url base) {
    this.method = HeaderFields.checkToken("method", method);
    Matcher absolute = ROOT.matcher(text);
    String rest = text;
    if (Url.isAbsolute(text) && absolute.lookingAt()) {
      root = Url.parse(absolute.group());
      rest = text.substring(absolute.end());
    } else {
      root = base == null ? Url.parse(text) : base;
    }
    rest = Url.beforeFragment(rest);
    int query = rest.indexOf('?') < 0 ? rest.length() : rest.indexOf('?');
    int read = 0;
    int beforeQuery = 0;
    for (Matcher place = PLACEHOLDER.matcher(rest); place.find(); read = place.end()) {
      literals.add(PercentEncoding.encodeUrl(rest.substring(read, place.start())));
      names.add(place.group(1));
      beforeQuery += place.start() < query ? 1 : 0;
    }
    literals.add(PercentEncoding.encodeUrl(rest.substring(read)));
    pathPlaceholders = beforeQuery;
    constantUrl = names.isEmpty() ? root.append(literals.getFirst()) : null;

    // The query and path parameters are left out, since they often hold keys and session ids.
    String path = rest.substring(0, query);
    boolean sameOrigin = base != null && base.origin().equals(root.origin());
    String shown = path.isEmpty() ? root.path() : path;
    stepName = method + " " + (sameOrigin ? "" : root.origin()) + withoutParameters(shown);
  }

  /** A path without parts such as {@code ;jsessionid=1}. */
  public static String withoutParameters(String path) {
    return path.indexOf(';') < 0 ? path : path.replaceAll(";[^/]*", "");
  }

  public String method() {
    return method;
  }

  /** The default name of its requests' step. */
  public String stepName() {
    return stepName;
  }

  public Url fill(Object[] values) {
    if (values.length != names.size()) {
      throw new BadInput(
          "%s has %s but was given %s. Pass one value for each {name}; write a brace as %%7B."
              .formatted(
                  stepName,
                  Numbers.count(names.size(), "placeholder"),
                  Numbers.count(values.length, "value")));
    }
    if (constantUrl != null) {
      return constantUrl;
    }
    StringBuilder target = new StringBuilder(literals.getFirst());
    for (int i = 0; i < values.length; i++) {
      String value = HeaderFields.text(names.get(i), values[i]);
      if (i < pathPlaceholders && (value.equals(".") || value.equals(".."))) {
        // Servers resolve these, encoded or not, so the request would reach another resource.
        throw new Failure(
            "bad value", "{%s} is only dots, which no path can carry".formatted(names.get(i)));
      }
      if (i < pathPlaceholders && value.isEmpty() && emptiesSegment(target, i)) {
        throw new Failure(
            "empty value",
            "{%s} is empty, so the path would name another resource".formatted(names.get(i)));
      }
      target.append(PercentEncoding.encodeValue(value)).append(literals.get(i + 1));
    }
    return root.append(target.toString());
  }

  /** Whether a segment begins with this placeholder, and no other follows at once to fill it. */
  private boolean emptiesSegment(StringBuilder before, int index) {
    return (before.isEmpty() || before.charAt(before.length() - 1) == '/')
        && (index + 1 == pathPlaceholders || !literals.get(index + 1).isEmpty());
  }

  /** The URL that its path is added to. */
  public Url root() {
    return root;
  }

  public void forEach(Object[] values, BiConsumer<String, String> nameAndValue) {
    for (int i = 0; i < values.length; i++) {
      nameAndValue.accept(names.get(i), String.valueOf(values[i]));
    }
  }
}
