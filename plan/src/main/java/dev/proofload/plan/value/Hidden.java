package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.Node;
import dev.proofload.plan.yaml.Node.Scalar;
import dev.proofload.plan.yaml.Place;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Redaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A plan's secrets: those written in it, those from the environment, and the names of others. */
public final class Hidden implements Secrets {
  private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token)\\s+");
  private static final Pattern COOKIE_VALUE = Pattern.compile("=([^;\\s]+)");
  private static final Pattern ANCHOR = Pattern.compile("&\\S+\\s+");
  private static final Pattern COMMENT = Pattern.compile("[ \\t]*+#[^\\r\\n]*");

  private final Node plan;
  private final Set<Integer> places = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> texts = new HashSet<>();

  /** Whatever a secret is made of is one too, such as the default of a setting that it names. */
  public Hidden(Node plan, List<Scalar> secrets) {
    this.plan = plan;
    for (Deque<Node> open = new ArrayDeque<>(secrets); !open.isEmpty(); ) {
      Node secret = open.pop();
      if (places.add(secret.place().start())) {
        for (Part part : Part.split(secret)) {
          if (!part.hole()) {
            addLiteral(SCHEME.matcher(part.text()).replaceFirst("").strip());
          } else if (names.add(part.name())) {
            sourcesOf(part.name(), open);
          }
        }
      }
    }
  }

  private void sourcesOf(String name, Deque<Node> found) {
    plan.walk(
        node -> {
          for (String key : List.of("settings", "set")) {
            node.find(key)
                .flatMap(all -> all.find(name))
                .filter(Scalar.class::isInstance)
                .ifPresent(found::add);
          }
        });
  }

  private void addLiteral(String text) {
    add(text);
    COOKIE_VALUE.matcher(text).results().forEach(value -> add(value.group(1)));
  }

  public void add(String text) {
    if (text.chars().anyMatch(Character::isLetterOrDigit) || text.length() > 3) {
      texts.add(text);
    }
  }

  /** Whether a setting, column or saved value goes where a secret does. */
  public boolean isSecret(String name) {
    return names.contains(name);
  }

  @Override
  public void forEach(BiConsumer<String, String> secret) {
    texts.forEach(text -> secret.accept("secret", text));
  }

  /** These, and what a user now holds under a secret's name. */
  public Secrets of(Values values) {
    return secret -> {
      forEach(secret);
      for (String name : names) {
        secret.accept("secret", values.savedOr(name, values.user().setting(name, "")).toString());
      }
    };
  }

  /** The plan as it was written, without its secrets and without comments, which may hold some. */
  public String source() {
    TreeMap<Integer, Scalar> scalars = new TreeMap<>();
    plan.walk(
        node -> {
          node.entries().forEach(entry -> scalars.put(entry.key().place().start(), entry.key()));
          if (node instanceof Scalar scalar) {
            scalars.put(scalar.place().start(), scalar);
          }
        });
    String text = plan.place().text();
    StringBuilder kept = new StringBuilder();
    Map<String, String> known = new HashMap<>();
    int done = 0;
    for (Scalar scalar : scalars.values()) {
      kept.append(between(text.substring(done, scalar.place().start())))
          .append(masked(scalar, known));
      done = scalar.place().end();
    }
    return kept.append(between(text.substring(done))).toString().strip() + "\n";
  }

  /**
   * Punctuation stays. So may a value that a merge has overridden, and its key may be a secret's.
   */
  private String between(String text) {
    String bare = COMMENT.matcher(text).replaceAll("");
    return bare.replaceAll(
        "(?<![&*\\w-])[\\w\"'](?:[^\\r\\n,\\[\\]{}:]++|:(?!\\s))*+(?!:)",
        "\"" + Redaction.MASK + "\"");
  }

  private String masked(Scalar scalar, Map<String, String> known) {
    Place place = scalar.place();
    String written = place.text().substring(place.start(), place.end());
    String safe =
        places.contains(place.start())
            ? withoutLiterals(scalar)
            : known.computeIfAbsent(scalar.text(), this::withoutSecrets);
    if (safe.equals(scalar.text())) {
      return written;
    }
    Matcher anchor = ANCHOR.matcher(written);
    return (anchor.lookingAt() ? anchor.group() : "")
        + JsonTemplate.json(safe)
        + written.substring(written.stripTrailing().length());
  }

  private String withoutSecrets(String text) {
    return Redaction.ofSecrets(
        text,
        found ->
            texts.stream()
                .filter(text::contains)
                .forEach(secret -> found.accept("secret", secret)));
  }

  private static String withoutLiterals(Scalar scalar) {
    StringBuilder safe = new StringBuilder();
    for (Part part : Part.split(scalar)) {
      Matcher scheme = SCHEME.matcher(part.text());
      int kept = scheme.lookingAt() ? scheme.end() : 0;
      boolean harmless = part.hole() || part.text().substring(kept).isBlank();
      safe.append(harmless ? part.written() : part.text().substring(0, kept) + Redaction.MASK);
    }
    return safe.toString();
  }
}
