package dev.proofload.http.yaml;

import dev.proofload.plan.spi.StepValues;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.secrets.Redaction;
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

/** The settings that say which hosts a plan's requests go to. */
final class HostSettings {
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

  /** The keys of this protocol under which there are more URLs. */
  private static final Set<String> NESTING_KEYS = Set.of("parallel", "auth", "oauth2");

  private final YamlNode root;
  private final PlanConstants constants;
  private final List<YamlNode> urls;

  HostSettings(YamlNode root, PlanConstants constants) {
    this.root = root;
    this.constants = constants;
    urls =
        StepValues.find(root, URL_KEYS, NESTING_KEYS).stream()
            .filter(YamlNode.Scalar.class::isInstance)
            .toList();
  }

  /** Adds {@code base} if a URL is relative to it, and removes it if it has no effect. */
  Set<String> settingsUsed(Set<String> found) {
    Set<String> names = new LinkedHashSet<>(found);
    if (!usesBase() && StepValues.javaSteps(root).isEmpty() && !urls.isEmpty() && !mentionsBase()) {
      names.remove(BASE); // Every URL has a host of its own.
    } else if (usesBase() && baseIsTheSetting()) {
      names.add(BASE);
    }
    return names;
  }

  /** Refuses settings that change one of several hosts while another keeps its default. */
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
          .flatMap(HostSettings::leadingName)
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
}
