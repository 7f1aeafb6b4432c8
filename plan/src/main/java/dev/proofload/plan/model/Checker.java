package dev.proofload.plan.model;

import dev.proofload.BadInput;
import dev.proofload.plan.yaml.Node;
import dev.proofload.plan.yaml.Node.Entry;
import dev.proofload.plan.yaml.Node.Mapping;
import dev.proofload.plan.yaml.Node.Scalar;
import dev.proofload.plan.yaml.Node.Sequence;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Holds a document to a shape, spells its keys as the model does, and finds its secrets. */
public final class Checker {
  private static final Pattern CURLY = Pattern.compile("(?s)[“‘].*[”’]");

  private final List<Scalar> secrets = new ArrayList<>();

  /** The values, in what has been checked, that stand where a secret does. */
  public List<Scalar> secrets() {
    return secrets;
  }

  public Node check(Node node, Shape shape) {
    return switch (shape) {
      case Shape.Single single -> scalar(node, single.kind());
      case Shape.Choice choice -> scalar(node, "of " + Text.list(choice.words()));
      case Shape.Secret secret -> hide(check(node, secret.shape()));
      case Shape.Later later -> check(node, later.shape().get());
      case Shape.Data data -> {
        node.walk(inner -> inner.entries().forEach(this::hideByName));
        yield node;
      }
      case Shape.ListOf list ->
          new Sequence(
              node.items().stream().map(i -> check(i, list.item())).toList(), node.place());
      case Shape.Named named -> named(node, named);
      case Shape.Fields fields -> fields(node, fields);
      case Shape.Either either ->
          check(node, node instanceof Mapping ? either.full() : either.brief());
      case Shape.OneOf kinds -> fields(node, kindOf(node, kinds).fields());
    };
  }

  private static Node scalar(Node node, String kind) {
    if (!(node instanceof Scalar scalar)) {
      throw node.mistake(
          "This must be one value (%s). Put it in quotes if it has ': ' or starts with { or [."
              .formatted(kind));
    }
    if (scalar.plain() && scalar.text().isEmpty()) {
      throw node.mistake("A value is missing here. Put one that starts with # in quotes.");
    }
    if (scalar.plain() && CURLY.matcher(scalar.text()).matches()) {
      throw node.mistake("These are curly quotes. Use straight ones: \" or '.");
    }
    return node;
  }

  private Node named(Node node, Shape.Named named) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : mapping(node, "names, each with a colon, a space and a value").entries()) {
      refusePlaceholder(entry);
      if (named.data()) {
        hideByName(entry);
      }
      entries.add(new Entry(entry.key(), check(entry.value(), named.value())));
    }
    return Mapping.of(entries, node.place());
  }

  private Node fields(Node node, Shape.Fields fields) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : mapping(node, fields.title() + " keys: " + list(fields.names())).entries()) {
      if (fields.paths() && entry.name().startsWith("$")) {
        hideByName(entry);
        entries.add(new Entry(entry.key(), check(entry.value(), Shape.DATA)));
      } else {
        Key key =
            fields
                .key(entry.name())
                .orElseThrow(() -> unknown(entry, fields.title(), fields.names()));
        Scalar name = new Scalar(key.name(), true, entry.key().place());
        entries.add(new Entry(name, check(entry.value(), key.shape())));
      }
    }
    Mapping checked = Mapping.of(entries, node.place());
    for (Key key : fields.keys()) {
      if (key.required() && !checked.has(key.name())) {
        throw node.mistake(
            "This %s needs '%s': %s".formatted(fields.title(), key.name(), key.doc()));
      }
    }
    return checked;
  }

  private static Shape.Kind kindOf(Node node, Shape.OneOf shape) {
    List<Shape.Kind> kinds = shape.kinds().get();
    List<String> marks = kinds.stream().flatMap(kind -> kind.marks().stream()).toList();
    Mapping mapping = mapping(node, "a " + shape.title() + ", with one of: " + list(marks));
    Entry marker = null;
    Shape.Kind found = null;
    for (Entry entry : mapping.entries()) {
      for (Shape.Kind kind : kinds) {
        if (kind.marks().stream().anyMatch(mark -> Shape.same(mark, entry.name()))) {
          if (marker != null) {
            throw entry
                .key()
                .mistake(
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
        throw unknown(entry, shape.title(), marks);
      }
    }
    throw node.mistake("A %s needs one of: %s.".formatted(shape.title(), list(marks)));
  }

  private static Mapping mapping(Node node, String wanted) {
    if (node instanceof Mapping mapping) {
      return mapping;
    }
    String found =
        node instanceof Scalar scalar ? scalar.isNull() ? "nothing" : "a single value" : "a list";
    throw node.mistake("Found %s here, but expected %s.".formatted(found, wanted));
  }

  private static BadInput unknown(Entry entry, String title, List<String> names) {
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
        .mistake(
            "Unknown %s key '%s'.%s".formatted(title, Text.shorten(Text.plain(name), 60), advice));
  }

  private static void refusePlaceholder(Entry entry) {
    if (entry.name().contains("${")) {
      throw entry.key().mistake("A ${…} can stand in a value here, but not in a key.");
    }
  }

  private static String list(Collection<String> names) {
    return String.join(", ", names);
  }

  private void hideByName(Entry entry) {
    if (Redaction.isSecret(entry.name())) {
      hide(entry.value());
    }
  }

  private Node hide(Node node) {
    node.walk(
        inner -> {
          if (inner instanceof Scalar scalar && !scalar.isNull() && !scalar.isBoolean()) {
            secrets.add(scalar);
          }
        });
    return node;
  }
}
