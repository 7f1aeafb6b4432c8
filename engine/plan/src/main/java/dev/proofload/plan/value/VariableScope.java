package dev.proofload.plan.value;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Feed;
import dev.proofload.plan.Values;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.plan.yaml.YamlNode.Scalar;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;

/** The names that a {@code ${…}} may use at one point of a plan. It compiles each to a value. */
public final class VariableScope {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]*");

  private final PlanConstants constants;
  private final Map<String, Feed> feeds;
  private final Function<String, Optional<ValueSource>> pluginValues;
  private final Set<String> saved = new HashSet<>();
  private final Predicate<String> savedOutside;
  private final Set<String> feedsUsed;

  public VariableScope(
      PlanConstants constants,
      Map<String, Feed> feeds,
      Function<String, Optional<ValueSource>> pluginValues) {
    this(constants, new HashMap<>(feeds), pluginValues, name -> false, new LinkedHashSet<>());
  }

  private VariableScope(
      PlanConstants constants,
      Map<String, Feed> feeds,
      Function<String, Optional<ValueSource>> pluginValues,
      Predicate<String> outside,
      Set<String> used) {
    this.constants = constants;
    this.feeds = feeds;
    this.pluginValues = pluginValues;
    this.savedOutside = outside;
    this.feedsUsed = used;
  }

  public PlanConstants constants() {
    return constants;
  }

  /** A scope whose saves stay its own. */
  public VariableScope branch() {
    return branch(name -> false);
  }

  /** The same, in which some more names are known. */
  public VariableScope branch(Predicate<String> alsoSaved) {
    return new VariableScope(
        constants, feeds, pluginValues, alsoSaved.or(this::isSaved), feedsUsed);
  }

  /** A scope for another scenario, which tracks its own use of feeds. */
  public VariableScope scenario() {
    return new VariableScope(constants, feeds, pluginValues, this::isSaved, new LinkedHashSet<>());
  }

  /** Whether an earlier step saves a name. */
  public boolean isSaved(String name) {
    return saved.contains(name) || savedOutside.test(name);
  }

  /** All such names, for a message. */
  public List<String> saved() {
    return constants.savedSomewhere().stream().filter(this::isSaved).toList();
  }

  public Set<String> feedsUsed() {
    return feedsUsed;
  }

  /** Makes a name known from here on, and returns it. */
  public String declare(YamlNode name) {
    checkName(name);
    saved.add(name.text());
    return name.text();
  }

  /** Makes known whatever the steps in a node save. */
  public void declareSavesIn(YamlNode steps) {
    saved.addAll(savesIn(steps));
  }

  public static Set<String> savesIn(YamlNode steps) {
    Set<String> names = new LinkedHashSet<>();
    steps.walk(
        node -> {
          node.entries("save").forEach(entry -> names.add(entry.name()));
          node.entries("set").forEach(entry -> names.add(entry.name()));
        });
    return names;
  }

  public static void checkName(YamlNode name) {
    if (!NAME.matcher(name.text()).matches()) {
      throw name.error("A name starts with a letter, and has only letters, digits, _ and -.");
    }
    if (name.text().equals("env") || name.text().equals("random")) {
      throw name.error("This name is built in. Pick another.");
    }
  }

  /** Whether a node needs a name that the plan saves, but not before this point. */
  public boolean awaitsSave(YamlNode node) {
    return TemplatePart.namesIn(node).stream()
        .anyMatch(
            name ->
                constants.savedSomewhere().contains(name)
                    && !isSaved(name)
                    && !constants.has(name));
  }

  public ValueSource value(YamlNode node) {
    return template(node).simplify();
  }

  public TextTemplate template(YamlNode node) {
    List<String> literals = new ArrayList<>();
    List<ValueSource> holes = new ArrayList<>();
    for (TemplatePart part : TemplatePart.split(node)) {
      if (part.isPlaceholder()) {
        holes.add(placeholder(node, part));
      } else {
        literals.add(part.text());
      }
    }
    return new TextTemplate(List.copyOf(literals), List.copyOf(holes));
  }

  /** Compiles one of a node's placeholders. */
  public ValueSource placeholder(YamlNode node, TemplatePart part) {
    return node.location()
        .find(part.written())
        .locateErrors(() -> typed(resolve(part.name()), part));
  }

  private ValueSource resolve(String name) {
    if (constants.has(name)) {
      Object value = constants.get(name);
      return constants.mayChange(name)
          ? new Saved(name, overridableSetting(name, value))
          : new ValueSource.Constant(value);
    }
    if (isSaved(name)) {
      return new Saved(name, values -> values.require(name));
    }
    int dot = name.indexOf('.');
    if (dot > 0 && feeds.containsKey(name.substring(0, dot))) {
      return column(name.substring(0, dot), name.substring(dot + 1));
    }
    return BuiltInValues.named(name)
        .or(() -> pluginValues.apply(name))
        .orElseThrow(() -> undefined(name));
  }

  /** A reply may have made it null, which JSON and SQL can carry and text cannot. */
  private record Saved(String name, ValueSource value) implements ValueSource {
    @Override
    public Object evaluate(Values values) {
      return value.evaluate(values);
    }

    @Override
    public String text(Values values) {
      return ValueSource.asText(name, evaluate(values));
    }
  }

  /** A setting that a step, or the set-up, may have saved over. */
  private static ValueSource overridableSetting(String name, Object preset) {
    String text = preset.toString();
    return values -> {
      String setting = values.user().setting(name, text);
      return values.savedOr(name, setting.equals(text) ? preset : setting);
    };
  }

  private ValueSource column(String feed, String written) {
    String column = Objects.requireNonNull(feeds.get(feed)).column(written);
    feedsUsed.add(feed);
    if (!constants.secrets().isSecret(feed + "." + written)) {
      return values -> values.user().feed(feed).get(column);
    }
    String name = feed + "." + column;
    return values -> values.conceal(name, values.user().feed(feed).get(column));
  }

  private BadInput undefined(String name) {
    List<String> known = new ArrayList<>(saved());
    known.addAll(constants.names());
    feeds.forEach((feed, rows) -> rows.columns().forEach(c -> known.add(feed + "." + c)));
    known.addAll(BuiltInValues.NAMES);
    String advice =
        constants.savedSomewhere().contains(name)
            ? " No step saves it before this one. Move that step up, or into 'start' or 'setup'."
            : Text.suggestion(name, known)
                + " Give it with --set %s=VALUE or in 'settings', or save it in an earlier step. To send ${ itself, write $${."
                    .formatted(name);
    return new BadInput(Text.plain("${" + name + "} is not defined." + advice));
  }

  private static ValueSource typed(ValueSource value, TemplatePart part) {
    ValueSource typed =
        switch (part.type()) {
          case "text" -> value::text;
          case "number" -> values -> parsed(value.text(values).strip(), part, true);
          case "json" -> values -> parsed(value.evaluate(values).toString(), part, false);
          default -> value;
        };
    if (value instanceof ValueSource.Constant fixed && part.type().matches("number|json")) {
      try {
        return new ValueSource.Constant(
            parsed(fixed.value().toString(), part, part.type().equals("number")));
      } catch (Failure e) {
        throw new BadInput(String.valueOf(e.getMessage()), e);
      }
    }
    return typed;
  }

  private static Object parsed(String text, TemplatePart part, boolean number) {
    try {
      if (!text.isBlank() && (!number || Scalar.isNumber(text))) {
        return ValueSource.from(ValueSource.EXACT_JSON.readTree(text));
      }
    } catch (JacksonException e) {
      // Reported below, without the parser's quotation of what may be a secret.
    }
    String kind = number ? "not a number" : "not JSON";
    throw new Failure(kind, "The value of " + Text.plain(part.written()) + " is " + kind + ".");
  }
}
