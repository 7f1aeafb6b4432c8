package dev.proofload.plan.value;

import dev.proofload.BadInput;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.yaml.Node;
import dev.proofload.plan.yaml.Node.Scalar;
import dev.proofload.store.Inputs;
import dev.proofload.text.Durations;
import dev.proofload.text.Redaction;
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
public final class Constants {
  private static final String ENV = "env.";

  private final Path file;
  private final Map<String, String> environment;
  private final Hidden hidden;
  private final Consumer<Path> guard;
  private final Set<String> saved;
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final Set<String> used = new LinkedHashSet<>();
  private final boolean hasJava;

  /** Takes the plan's defaults for the settings that are not given. */
  public Constants(
      Path file,
      Node plan,
      Map<String, String> given,
      Map<String, String> environment,
      Hidden hidden,
      Consumer<Path> guard) {
    this.file = file;
    this.environment = environment;
    this.hidden = hidden;
    this.guard = guard;
    saved = Scope.savesIn(plan);
    hasJava = plan.hasAnywhere("java");
    settings.putAll(given);
    for (Node.Entry entry : plan.entries("settings")) {
      Scope.checkName(entry.key());
      Scalar preset = (Scalar) entry.value();
      String text = given.containsKey(entry.name()) ? given.get(entry.name()) : text(preset);
      Scalar typed = new Scalar(text, true, preset.place());
      settings.put(entry.name(), text);
      if (preset.isNumber() && typed.isNumber()) {
        settings.put(entry.name(), Value.EXACT.readTree(text));
      } else if (preset.isBoolean() && typed.isBoolean()) {
        settings.put(entry.name(), Boolean.valueOf(text));
      }
    }
    settings.forEach(
        (name, value) -> {
          if (hidden.isSecret(name) || Redaction.isSecret(name)) {
            hidden.add(value.toString());
          }
        });
  }

  public Hidden hidden() {
    return hidden;
  }

  public Map<String, String> settings() {
    Map<String, String> texts = new LinkedHashMap<>();
    settings.forEach((name, value) -> texts.put(name, value.toString()));
    return texts;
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
      hidden.add(value.toString());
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
  public boolean isFixed(Node node) {
    return Part.namesIn(node).stream().allMatch(name -> has(name) && !saved.contains(name));
  }

  public String text(Node node) {
    return resolve(node, this::get);
  }

  private String resolve(Node node, Function<String, Object> lookUp) {
    StringBuilder text = new StringBuilder();
    for (Part part : Part.split(node)) {
      text.append(
          part.hole()
              ? node.place().find(part.written()).blame(() -> lookUp.apply(part.name()))
              : part.text());
    }
    return text.toString();
  }

  /** Text that the run folder keeps, such as a label, and that so may hold no secret. */
  public String shown(Node node) {
    return resolve(
        node,
        name -> {
          String value = get(name).toString();
          if (name.startsWith(ENV) || !Redaction.ofSecrets(value, hidden).equals(value)) {
            throw new BadInput(
                "The run folder keeps this, and ${%s} may be a secret. If it is none, pass it with --set or --label."
                    .formatted(Text.plain(name)));
          }
          return value;
        });
  }

  /** Reads a number, a time or the like. Such a value is no secret, wherever it came from. */
  public <T> T parse(Node node, Function<String, T> parser) {
    String text = resolve(node, this::lookUp).strip();
    return node.place().blame(() -> parser.apply(text));
  }

  public Duration time(Node node) {
    return parse(node, Durations::parse);
  }

  public double number(Node node) {
    return parse(node, Constants::number);
  }

  public static double number(String text) {
    if (!text.strip().matches("\\d[\\d_]*(\\.\\d+)?([eE]\\d)?|\\.\\d+")) {
      throw new BadInput("This is not a number of 0 or more. Write one as in 1500 or 0.5.");
    }
    return Double.parseDouble(text.replace("_", ""));
  }

  public int whole(Node node) {
    double number = number(node);
    if (number != (int) number) {
      throw node.mistake("This must be a whole number, and below 2 billion.");
    }
    return (int) number;
  }

  public boolean flag(Node node) {
    return word(node, List.of("true", "false")).equals("true");
  }

  public String word(Node node, List<String> words) {
    return parse(
        node,
        text ->
            words.stream()
                .filter(word -> Shape.same(word, text))
                .findFirst()
                .orElseThrow(
                    () ->
                        new BadInput(
                            "This must be one of: %s.%s"
                                .formatted(
                                    String.join(", ", words), Text.suggestion(text, words)))));
  }

  public <T extends Enum<T>> T choice(Node node, T[] options) {
    List<String> words = Shape.words(options);
    return options[words.indexOf(word(node, words))];
  }

  /** A file that exists, relative to the plan. */
  public Path file(Node node) {
    try {
      Path path = Inputs.file(file.resolveSibling(text(node)));
      if (!Files.isRegularFile(path)) {
        throw node.mistake(
            "There is no file "
                + Text.plain(path.toString())
                + ". Paths start at the plan's folder.");
      }
      return node.place()
          .blame(
              () -> {
                guard.accept(path);
                return path;
              });
    } catch (InvalidPathException e) {
      throw node.mistake("This is not a path: " + e.getReason() + ".");
    }
  }
}
