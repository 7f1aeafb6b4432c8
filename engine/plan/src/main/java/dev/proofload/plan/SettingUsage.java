package dev.proofload.plan;

import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.source.SettingNames;
import dev.proofload.source.UserClass;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which settings a compiled plan reads, and which of them say where its load goes. */
final class SettingUsage {
  private static final String BASE = "base";
  private static final Pattern ORIGIN = Pattern.compile("(?i)(?:https?|wss?)://[^/?#]+");
  private static final Set<String> URL_KEYS =
      Set.of(
          "get",
          "post",
          "put",
          "patch",
          "delete",
          "head",
          "options",
          "url",
          "websocket",
          "events",
          "token_url");

  /** Keys that lead to steps. Under any other, such as {@code json}, a {@code url} is just data. */
  private static final Set<String> STEP_LIST_KEYS =
      Set.of("setup", "start", "steps", "stop", "teardown", "parallel", "rows", "auth", "oauth2");

  private static final Set<String> NAMED_STEP_KEYS = Set.of("scenarios", "modules", "mix");

  private final YamlNode root;
  private final PlanConstants constants;
  private final List<YamlNode> urls = new ArrayList<>();
  private final List<YamlNode> javaSteps = new ArrayList<>();

  SettingUsage(YamlNode root, PlanConstants constants) {
    this.root = root;
    this.constants = constants;
    collect(root);
  }

  private void collect(YamlNode owner) {
    for (YamlNode.Entry entry : owner.entries()) {
      if (STEP_LIST_KEYS.contains(entry.name())) {
        entry.value().items().forEach(this::collect);
      } else if (NAMED_STEP_KEYS.contains(entry.name())) {
        entry.value().entries().forEach(named -> collect(named.value()));
      } else if (entry.name().equals("java")) {
        javaSteps.add(entry.value());
      } else if (URL_KEYS.contains(entry.name()) && entry.value() instanceof YamlNode.Scalar) {
        urls.add(entry.value());
      }
    }
  }

  SettingNames names() {
    Set<String> names = new LinkedHashSet<>(constants.used());
    if (!usesBase() && javaSteps.isEmpty() && !urls.isEmpty() && !mentionsBase()) {
      names.remove(BASE); // Every URL has a host of its own.
    } else if (usesBase() && baseIsTheSetting()) {
      names.add(BASE);
    }
    return new SettingNames(names, () -> javaSteps.stream().<Class<?>>map(this::type).toList());
  }

  /** Refuses to move one of several hosts while another silently keeps its default. */
  void checkHosts(Map<String, String> given) {
    Map<String, YamlNode> hosts = hostDefaults();
    Optional<String> moved =
        hosts.entrySet().stream()
            .filter(
                host -> {
                  String preset = host.getValue().text();
                  return !origin(given.getOrDefault(host.getKey(), preset))
                      .equalsIgnoreCase(origin(preset));
                })
            .map(Map.Entry::getKey)
            .findFirst();
    List<Map.Entry<String, YamlNode>> left =
        hosts.entrySet().stream().filter(host -> !given.containsKey(host.getKey())).toList();
    if (moved.isPresent() && !left.isEmpty()) {
      String still =
          left.stream()
              .map(
                  host ->
                      host.getKey()
                          + " ("
                          + Redaction.ofArgument(origin(host.getValue().text()))
                          + ")")
              .collect(Collectors.joining(", "));
      String flags =
          left.stream()
              .map(host -> "--set " + host.getKey() + "=URL")
              .collect(Collectors.joining(" "));
      throw left.getFirst()
          .getValue()
          .error(
              Text.plain(
                  "'%s' points elsewhere, but load would still go to %s. Add %s, with the same URL to confirm it."
                      .formatted(moved.get(), still, flags)));
    }
  }

  /** The settings with which a request's URL starts, and whose defaults are written-out URLs. */
  private Map<String, YamlNode> hostDefaults() {
    Map<String, YamlNode> defaults = new LinkedHashMap<>();
    root.entries("settings").forEach(entry -> defaults.put(entry.name(), entry.value()));
    Set<String> leading = new LinkedHashSet<>();
    urls.forEach(url -> leadingName(url).ifPresent(leading::add));
    if (usesBase() && baseIsTheSetting()) {
      leading.add(BASE);
      root.find(BASE).ifPresent(written -> defaults.putIfAbsent(BASE, written));
    } else if (usesBase()) {
      leadingName(root.get(BASE)).ifPresent(leading::add);
    }
    // A default such as ${base}/api moves with the setting that it starts with.
    for (String name : List.copyOf(leading)) {
      Optional.ofNullable(defaults.get(name))
          .flatMap(SettingUsage::leadingName)
          .ifPresent(leading::add);
    }
    defaults.keySet().retainAll(leading);
    defaults
        .values()
        .removeIf(
            url -> !ORIGIN.matcher(url.text()).lookingAt() || origin(url.text()).contains("${"));
    return defaults;
  }

  private boolean baseIsTheSetting() {
    return root.find(BASE).filter(written -> written.text().contains("${")).isEmpty();
  }

  /** Whether a URL may be relative. */
  private boolean usesBase() {
    Map<String, String> settings = constants.settings();
    return urls.stream()
        .map(
            url -> leadingName(url).map(name -> settings.getOrDefault(name, "")).orElse(url.text()))
        .anyMatch(start -> !ORIGIN.matcher(start).lookingAt());
  }

  private boolean mentionsBase() {
    List<YamlNode> values = new ArrayList<>();
    root.entries().stream()
        .filter(entry -> !entry.name().equals(BASE))
        .forEach(entry -> entry.value().walk(values::add));
    return values.stream()
        .anyMatch(
            value ->
                value instanceof YamlNode.Scalar
                    && value.text().matches("(?s).*\\$\\{\\s*base\\b.*"));
  }

  private static Optional<String> leadingName(YamlNode url) {
    return url.text().startsWith("${") && url.text().contains("}")
        ? Optional.of(
            new TemplatePart(url.text().substring(2, url.text().indexOf('}')), true).name())
        : Optional.empty();
  }

  private static String origin(String url) {
    Matcher origin = ORIGIN.matcher(url);
    return origin.lookingAt() ? origin.group() : url;
  }

  private Class<?> type(YamlNode step) {
    String name = constants.text(step);
    return (name.endsWith(".java")
            ? UserClass.compile(constants.file(step))
            : UserClass.named(name))
        .type();
  }
}
