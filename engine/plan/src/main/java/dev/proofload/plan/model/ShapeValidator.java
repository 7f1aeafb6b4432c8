package dev.proofload.plan.model;

import dev.proofload.BadInput;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.plan.yaml.YamlNode.Entry;
import dev.proofload.plan.yaml.YamlNode.Mapping;
import dev.proofload.plan.yaml.YamlNode.Scalar;
import dev.proofload.plan.yaml.YamlNode.Sequence;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Validates a document against a shape, normalizes its keys' spelling, and finds its secrets. */
public final class ShapeValidator {
  private static final Pattern CURLY_QUOTES = Pattern.compile("(?s)[“‘].*[”’]");

  private final List<Scalar> secrets = new ArrayList<>();
  private final Shape step;

  /** Takes the shape that {@link Shape.AnyStep} stands for. */
  public ShapeValidator(Shape step) {
    this.step = step;
  }

  /** The values, in what has been checked, that stand where a secret does. */
  public List<Scalar> secrets() {
    return secrets;
  }

  public YamlNode validate(YamlNode node, Shape shape) {
    return switch (shape) {
      case Shape.SingleValue single -> scalar(node, single.kind());
      case Shape.Choice choice -> scalar(node, "of " + Text.list(choice.words()));
      case Shape.Secret secret -> markSecret(validate(node, secret.shape()));
      case Shape.AnyStep any -> validate(node, step);
      case Shape.Lazy later -> validate(node, later.shape().get());
      case Shape.AnyJson data -> {
        node.walk(inner -> inner.entries().forEach(this::markSecretByName));
        yield node;
      }
      case Shape.ListOf list ->
          new Sequence(
              node.items().stream().map(i -> validate(i, list.item())).toList(), node.location());
      case Shape.MapOf named -> named(node, named);
      case Shape.Fields fields -> fields(node, fields);
      case Shape.Either either ->
          validate(node, node instanceof Mapping ? either.longForm() : either.shortForm());
      case Shape.OneOf kinds -> fields(node, kindOf(node, kinds).fields());
    };
  }

  private static YamlNode scalar(YamlNode node, String kind) {
    if (!(node instanceof Scalar scalar)) {
      throw node.error(
          "This must be one value (%s). Put it in quotes if it has ': ' or starts with { or [."
              .formatted(kind));
    }
    if (scalar.plain() && scalar.text().isEmpty()) {
      throw node.error("A value is missing here. Put one that starts with # in quotes.");
    }
    if (scalar.plain() && CURLY_QUOTES.matcher(scalar.text()).matches()) {
      throw node.error("These are curly quotes. Use straight ones: \" or '.");
    }
    return node;
  }

  private YamlNode named(YamlNode node, Shape.MapOf named) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : mapping(node, "names, each with a colon, a space and a value").entries()) {
      rejectPlaceholder(entry);
      if (named.data()) {
        markSecretByName(entry);
      }
      entries.add(new Entry(entry.key(), validate(entry.value(), named.value())));
    }
    return Mapping.of(entries, node.location());
  }

  private YamlNode fields(YamlNode node, Shape.Fields fields) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : mapping(node, fields.title() + " keys: " + list(fields.names())).entries()) {
      if (fields.paths() && entry.name().startsWith("$")) {
        markSecretByName(entry);
        entries.add(new Entry(entry.key(), validate(entry.value(), Shape.DATA)));
      } else {
        PlanKey key =
            fields
                .key(entry.name())
                .orElseThrow(() -> unknownKeyError(entry, fields.title(), fields.names()));
        Scalar name = new Scalar(key.name(), true, entry.key().location());
        entries.add(new Entry(name, validate(entry.value(), key.shape())));
      }
    }
    Mapping checked = Mapping.of(entries, node.location());
    for (PlanKey key : fields.keys()) {
      if (key.required() && !checked.has(key.name())) {
        throw node.error("This %s needs '%s': %s".formatted(fields.title(), key.name(), key.doc()));
      }
    }
    return checked;
  }

  private static Shape.Variant kindOf(YamlNode node, Shape.OneOf shape) {
    List<Shape.Variant> kinds = shape.kinds().get();
    List<String> markerKeys = kinds.stream().flatMap(kind -> kind.markerKeys().stream()).toList();
    Mapping mapping = mapping(node, "a " + shape.title() + ", with one of: " + list(markerKeys));
    Entry marker = null;
    Shape.Variant found = null;
    for (Entry entry : mapping.entries()) {
      for (Shape.Variant kind : kinds) {
        if (kind.markerKeys().stream().anyMatch(mark -> Shape.sameSpelling(mark, entry.name()))) {
          if (marker != null) {
            throw entry
                .key()
                .error(
                    "'%s' and '%s' are each a %s of their own. Start a new one with '- '."
                        .formatted(marker.name(), entry.name(), shape.title()));
          }
          marker = entry;
          found = kind;
        }
      }
    }
    if (found != null) {
      return found;
    }
    for (Entry entry : mapping.entries()) {
      if (kinds.stream().map(kind -> kind.fields().key(entry.name())).allMatch(Optional::isEmpty)) {
        throw unknownKeyError(entry, shape.title(), markerKeys);
      }
    }
    throw node.error("A %s needs one of: %s.".formatted(shape.title(), list(markerKeys)));
  }

  private static Mapping mapping(YamlNode node, String wanted) {
    if (node instanceof Mapping mapping) {
      return mapping;
    }
    String found =
        node instanceof Scalar scalar ? scalar.isNull() ? "nothing" : "a single value" : "a list";
    throw node.error("Found %s here, but expected %s.".formatted(found, wanted));
  }

  private static BadInput unknownKeyError(Entry entry, String title, List<String> names) {
    String name = entry.name();
    String advice = Text.suggestion(name, names);
    if (name.contains("\u00a0")) {
      advice = " It has a no-break space (U+00A0). Use ordinary spaces.";
    } else if (name.contains(":")) {
      name = name.substring(0, name.indexOf(':') + 1);
      advice = " Put a space after the colon.";
    } else if (advice.isEmpty()) {
      advice = " The keys are: " + list(names) + ".";
    }
    return entry
        .key()
        .error(
            "Unknown %s key '%s'.%s".formatted(title, Text.shorten(Text.plain(name), 60), advice));
  }

  private static void rejectPlaceholder(Entry entry) {
    if (entry.name().contains("${")) {
      throw entry.key().error("A ${…} can stand in a value here, but not in a key.");
    }
  }

  private static String list(Collection<String> names) {
    return String.join(", ", names);
  }

  private void markSecretByName(Entry entry) {
    if (Redaction.isSecret(entry.name())) {
      markSecret(entry.value());
    }
  }

  private YamlNode markSecret(YamlNode node) {
    node.walk(
        inner -> {
          if (inner instanceof Scalar scalar && !scalar.isNull() && !scalar.isBoolean()) {
            secrets.add(scalar);
          }
        });
    return node;
  }
}
