package dev.proofload.plan.value;

import dev.proofload.BadInput;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.plan.yaml.YamlNode.Scalar;
import dev.proofload.secrets.Redaction;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Settings and the environment, and the values of a plan that are fixed once it is read. */
public final class PlanConstants {
  private static final String ENV = "env.";

  private final Path file;
  private final Map<String, String> given;
  private final Map<String, String> environment;
  private final PlanSecrets secrets;
  private final Consumer<Path> fileGuard;
  private final Set<String> saved;
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final Set<String> used = new LinkedHashSet<>();
  private final boolean hasJava;

  /** Takes the plan's defaults for the settings that are not given. */
  public PlanConstants(
      Path file,
      YamlNode plan,
      Map<String, String> given,
      Map<String, String> environment,
      PlanSecrets secrets,
      Consumer<Path> fileGuard) {
    this.file = file;
    this.given = given;
    this.environment = environment;
    this.secrets = secrets;
    this.fileGuard = fileGuard;
    saved = VariableScope.savesIn(plan);
    hasJava = plan.hasAnywhere("java");
    settings.putAll(given);
    for (YamlNode.Entry entry : plan.entries("settings")) {
      VariableScope.checkName(entry.key());
      Scalar preset = (Scalar) entry.value();
      String text = given.containsKey(entry.name()) ? given.get(entry.name()) : text(preset);
      Scalar typed = new Scalar(text, true, preset.location());
      settings.put(entry.name(), text);
      if (preset.isNumber() && typed.isNumber()) {
        settings.put(entry.name(), ValueSource.EXACT_JSON.readTree(text));
      } else if (preset.isBoolean() && typed.isBoolean()) {
        settings.put(entry.name(), Boolean.valueOf(text));
      }
    }
    settings.forEach(
        (name, value) -> {
          if (secrets.isSecret(name) || Redaction.isSecret(name)) {
            secrets.add(value.toString());
          }
        });
  }

  public PlanSecrets secrets() {
    return secrets;
  }

  public Map<String, String> settings() {
    Map<String, String> texts = new LinkedHashMap<>();
    settings.forEach((name, value) -> texts.put(name, value.toString()));
    return texts;
  }

  /** The settings that were given from outside the plan, as by {@code --set}. */
  public Map<String, String> given() {
    return given;
  }

  Set<String> names() {
    return settings.keySet();
  }

  boolean has(String name) {
    return name.startsWith(ENV) || settings.containsKey(name);
  }

  Set<String> savedSomewhere() {
    return saved;
  }

  /** Whether a step may save over a setting. */
  boolean mayChange(String name) {
    return !name.startsWith(ENV) && (hasJava || saved.contains(name));
  }

  Object get(String name) {
    Object value = lookUp(name);
    if (name.startsWith(ENV)) {
      secrets.add(value.toString());
    }
    return value;
  }

  private Object lookUp(String name) {
    if (name.startsWith(ENV)) {
      String variable = name.substring(ENV.length());
      if (!environment.containsKey(variable)) {
        throw new BadInput("The environment variable " + Text.plain(variable) + " is not set.");
      }
      return environment.get(variable);
    }
    if (!settings.containsKey(name)) {
      throw new BadInput(
          Text.plain(
              "${%s} is not defined.%s Only a setting or ${env.NAME} can stand here. Give it with --set %s=VALUE or in 'settings'."
                  .formatted(name, Text.suggestion(name, names()), name)));
    }
    used.add(name);
    return settings.get(name);
  }

  /** The settings that placeholders have read so far. */
  public Set<String> used() {
    return used;
  }

  /** Whether all that is in a node is known once the plan is read. */
  public boolean isConstant(YamlNode node) {
    return TemplatePart.namesIn(node).stream().allMatch(name -> has(name) && !saved.contains(name));
  }

  public String text(YamlNode node) {
    return resolve(node, this::get);
  }

  private String resolve(YamlNode node, Function<String, Object> lookUp) {
    StringBuilder text = new StringBuilder();
    for (TemplatePart part : TemplatePart.split(node)) {
      text.append(
          part.isPlaceholder()
              ? node.location().find(part.written()).locateErrors(() -> lookUp.apply(part.name()))
              : part.text());
    }
    return text.toString();
  }

  /** Text that the run folder keeps, such as a label, and that so may hold no secret. */
  public String nonSecretText(YamlNode node) {
    return resolve(
        node,
        name -> {
          String value = get(name).toString();
          if (name.startsWith(ENV) || !Redaction.ofSecrets(value, secrets).equals(value)) {
            throw new BadInput(
                "The run folder keeps this, and ${%s} may be a secret. If it is none, pass it with --set or --label."
                    .formatted(Text.plain(name)));
          }
          return value;
        });
  }

  /** Reads a number, a time or the like. Such a value is no secret, wherever it came from. */
  public <T> T parse(YamlNode node, Function<String, T> parser) {
    String text = resolve(node, this::lookUp).strip();
    return node.location().locateErrors(() -> parser.apply(text));
  }

  public Duration duration(YamlNode node) {
    return parse(node, Durations::parse);
  }

  public double number(YamlNode node) {
    return parse(node, PlanConstants::number);
  }

  public static double number(String text) {
    if (!text.strip().matches("\\d[\\d_]*(\\.\\d+)?([eE]\\d)?|\\.\\d+")) {
      throw new BadInput("This is not a number of 0 or more. Write one as in 1500 or 0.5.");
    }
    return Double.parseDouble(text.replace("_", ""));
  }

  public int integer(YamlNode node) {
    double number = number(node);
    if (number != (int) number) {
      throw node.error("This must be a whole number, and below 2 billion.");
    }
    return (int) number;
  }

  public boolean flag(YamlNode node) {
    return word(node, List.of("true", "false")).equals("true");
  }

  public String word(YamlNode node, List<String> words) {
    return parse(
        node,
        text ->
            words.stream()
                .filter(word -> Shape.sameSpelling(word, text))
                .findFirst()
                .orElseThrow(
                    () ->
                        new BadInput(
                            "This must be one of: %s.%s"
                                .formatted(
                                    String.join(", ", words), Text.suggestion(text, words)))));
  }

  public <T extends Enum<T>> T choice(YamlNode node, T[] options) {
    List<String> words = Shape.words(options);
    return options[words.indexOf(word(node, words))];
  }

  /** A file that exists, relative to the plan. */
  public Path file(YamlNode node) {
    try {
      Path path = PlanInputs.file(file.resolveSibling(text(node)));
      if (!Files.isRegularFile(path)) {
        throw node.error(
            "There is no file "
                + Text.plain(path.toString())
                + ". Paths start at the plan's folder.");
      }
      return node.location()
          .locateErrors(
              () -> {
                fileGuard.accept(path);
                return path;
              });
    } catch (InvalidPathException e) {
      throw node.error("This is not a path: " + e.getReason() + ".");
    }
  }
}
