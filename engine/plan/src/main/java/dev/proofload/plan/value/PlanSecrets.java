package dev.proofload.plan.value;

import dev.proofload.Secrets;
import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.SourceLocation;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.plan.yaml.YamlNode.Scalar;
import dev.proofload.secrets.Redaction;
import dev.proofload.secrets.SubstringFinder;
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
public final class PlanSecrets implements Secrets {
  private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token)\\s+");
  private static final Pattern COOKIE_VALUE = Pattern.compile("=([^;\\s]+)");
  private static final Pattern ANCHOR = Pattern.compile("&\\S+\\s+");
  private static final Pattern COMMENT = Pattern.compile("(?<![ \\t])[ \\t]*+#[^\\r\\n]*");

  private static final Pattern OVERRIDDEN =
      Pattern.compile("(?<![&*\\w-])[\\w\"'](?:[^\\r\\n,\\[\\]{}:]++|:(?!\\s))*+(?!:)");

  private final YamlNode plan;
  private final Set<Integer> secretOffsets = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> texts = new HashSet<>();

  /** The parts of a secret are secrets too, such as the default of a setting that it names. */
  public PlanSecrets(YamlNode plan, List<Scalar> secrets) {
    this.plan = plan;
    Map<String, List<YamlNode>> sources = sources(plan);
    for (Deque<YamlNode> open = new ArrayDeque<>(secrets); !open.isEmpty(); ) {
      YamlNode secret = open.pop();
      if (secretOffsets.add(secret.location().start())) {
        for (TemplatePart part : TemplatePart.split(secret)) {
          if (!part.isPlaceholder()) {
            addLiteral(SCHEME.matcher(part.text()).replaceFirst("").strip());
          } else if (names.add(part.name())) {
            open.addAll(sources.getOrDefault(part.name(), List.of()));
          }
        }
      }
    }
  }

  /** What the plan itself gives each name. */
  private static Map<String, List<YamlNode>> sources(YamlNode plan) {
    Map<String, List<YamlNode>> sources = new HashMap<>();
    plan.walk(
        node -> {
          for (String key : List.of("settings", "set")) {
            for (YamlNode.Entry entry : node.entries(key)) {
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
  public Secrets forUser(Values values) {
    return secret -> {
      forEach(secret);
      for (String name : names) {
        secret.accept("secret", values.savedOr(name, values.user().setting(name, "")).toString());
      }
    };
  }

  /** The plan as it was written, without its secrets and without comments, which may hold some. */
  public String maskedSource() {
    TreeMap<Integer, Scalar> scalars = new TreeMap<>();
    plan.walk(
        node -> {
          node.entries().forEach(entry -> scalars.put(entry.key().location().start(), entry.key()));
          if (node instanceof Scalar scalar) {
            scalars.put(scalar.location().start(), scalar);
          }
        });
    String text = plan.location().text();
    StringBuilder kept = new StringBuilder();
    SubstringFinder needles = new SubstringFinder(texts);
    Map<String, String> known = new HashMap<>();
    UnaryOperator<String> mask =
        value -> known.computeIfAbsent(value, same -> withoutSecrets(value, needles));
    int done = 0;
    for (Scalar scalar : scalars.values()) {
      kept.append(maskGap(text.substring(done, scalar.location().start())))
          .append(masked(scalar, mask));
      done = scalar.location().end();
    }
    return kept.append(maskGap(text.substring(done))).toString().strip() + "\n";
  }

  /**
   * Punctuation stays. So may a value that a merge has overridden, and its key may be a secret's.
   */
  private String maskGap(String text) {
    String bare = COMMENT.matcher(text).replaceAll("");
    return OVERRIDDEN.matcher(bare).replaceAll("\"" + Redaction.MASK + "\"");
  }

  private String masked(Scalar scalar, UnaryOperator<String> mask) {
    SourceLocation location = scalar.location();
    String written = location.text().substring(location.start(), location.end());
    String safe =
        secretOffsets.contains(location.start())
            ? withoutLiterals(scalar)
            : mask.apply(scalar.text());
    if (safe.equals(scalar.text())) {
      return written;
    }
    Matcher anchor = ANCHOR.matcher(written);
    return (anchor.lookingAt() ? anchor.group() : "")
        + JsonTemplate.json(safe)
        + written.substring(written.stripTrailing().length());
  }

  private static String withoutSecrets(String text, SubstringFinder secrets) {
    return Redaction.ofSecrets(
        text,
        found ->
            Redaction.decodings(text).stream()
                .flatMap(reading -> secrets.in(reading).stream())
                .forEach(secret -> found.accept("secret", secret)));
  }

  private static String withoutLiterals(Scalar scalar) {
    StringBuilder safe = new StringBuilder();
    for (TemplatePart part : TemplatePart.split(scalar)) {
      Matcher scheme = SCHEME.matcher(part.text());
      int kept = scheme.lookingAt() ? scheme.end() : 0;
      boolean harmless = part.isPlaceholder() || part.text().substring(kept).isBlank();
      safe.append(harmless ? part.written() : part.text().substring(0, kept) + Redaction.MASK);
    }
    return safe.toString();
  }
}
