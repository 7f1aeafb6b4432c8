package dev.proofload.plan.value;

import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.Node;
import dev.proofload.plan.yaml.Node.Scalar;
import dev.proofload.plan.yaml.Place;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Needles;
import dev.proofload.text.Redaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A plan's secrets: those written in it, those from the environment, and the names of others. */
public final class Hidden implements Secrets {
  private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token)\\s+");
  private static final Pattern COOKIE_VALUE = Pattern.compile("=([^;\\s]+)");
  private static final Pattern ANCHOR = Pattern.compile("&\\S+\\s+");
  private static final Pattern COMMENT = Pattern.compile("(?<![ \\t])[ \\t]*+#[^\\r\\n]*");

  private static final Pattern OVERRIDDEN =
      Pattern.compile("(?<![&*\\w-])[\\w\"'](?:[^\\r\\n,\\[\\]{}:]++|:(?!\\s))*+(?!:)");

  private final Node plan;
  private final Set<Integer> places = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> texts = new HashSet<>();

  /** Whatever a secret is made of is one too, such as the default of a setting that it names. */
  public Hidden(Node plan, List<Scalar> secrets) {
    this.plan = plan;
    Map<String, List<Node>> sources = sources(plan);
    for (Deque<Node> open = new ArrayDeque<>(secrets); !open.isEmpty(); ) {
      Node secret = open.pop();
      if (places.add(secret.place().start())) {
        for (Part part : Part.split(secret)) {
          if (!part.hole()) {
            addLiteral(SCHEME.matcher(part.text()).replaceFirst("").strip());
          } else if (names.add(part.name())) {
            open.addAll(sources.getOrDefault(part.name(), List.of()));
          }
        }
      }
    }
  }

  /** What the plan itself gives each name. */
  private static Map<String, List<Node>> sources(Node plan) {
    Map<String, List<Node>> sources = new HashMap<>();
    plan.walk(
        node -> {
          for (String key : List.of("settings", "set")) {
            for (Node.Entry entry : node.entries(key)) {
              if (entry.value() instanceof Scalar) {
                sources.computeIfAbsent(entry.name(), name -> new ArrayList<>()).add(entry.value());
              }
            }
          }
        });
    return sources;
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
    Needles needles = new Needles(texts);
    Map<String, String> known = new HashMap<>();
    UnaryOperator<String> mask =
        value -> known.computeIfAbsent(value, same -> withoutSecrets(value, needles));
    int done = 0;
    for (Scalar scalar : scalars.values()) {
      kept.append(between(text.substring(done, scalar.place().start())))
          .append(masked(scalar, mask));
      done = scalar.place().end();
    }
    return kept.append(between(text.substring(done))).toString().strip() + "\n";
  }

  /**
   * Punctuation stays. So may a value that a merge has overridden, and its key may be a secret's.
   */
  private String between(String text) {
    String bare = COMMENT.matcher(text).replaceAll("");
    return OVERRIDDEN.matcher(bare).replaceAll("\"" + Redaction.MASK + "\"");
  }

  private String masked(Scalar scalar, UnaryOperator<String> mask) {
    Place place = scalar.place();
    String written = place.text().substring(place.start(), place.end());
    String safe =
        places.contains(place.start()) ? withoutLiterals(scalar) : mask.apply(scalar.text());
    if (safe.equals(scalar.text())) {
      return written;
    }
    Matcher anchor = ANCHOR.matcher(written);
    return (anchor.lookingAt() ? anchor.group() : "")
        + JsonTemplate.json(safe)
        + written.substring(written.stripTrailing().length());
  }

  private static String withoutSecrets(String text, Needles secrets) {
    return Redaction.ofSecrets(
        text,
        found ->
            Redaction.readings(text).stream()
                .flatMap(reading -> secrets.in(reading).stream())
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
