package dev.proofload.plan.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The form that a key's value must have. */
public sealed interface Shape {
  Shape TEXT = new SingleValue("text");
  Shape NUMBER = new SingleValue("number");
  Shape TIME = new SingleValue("time");
  Shape FILE = new SingleValue("file");
  Shape FLAG = new Choice(List.of("true", "false"));
  Shape SECRET = new Secret(TEXT);

  /** Any JSON. What stands under a name such as {@code password} is a secret. */
  Shape DATA = new AnyJson();

  /** A step of any kind. Which kinds there are depends on the plugins. */
  record AnyStep() implements Shape {}

  /** A scalar, and a word for its kind. */
  record SingleValue(String kind) implements Shape {}

  /** One of some words, or a {@code ${…}}. */
  record Choice(List<String> words) implements Shape {}

  /** Never kept or shown. */
  record Secret(Shape shape) implements Shape {}

  /** See {@link #DATA}. */
  record AnyJson() implements Shape {}

  /** A list, or one item alone. */
  record ListOf(Shape item) implements Shape {}

  /**
   * A mapping whose keys the user picks.
   *
   * @param data whether a name such as {@code password} marks a secret
   */
  record MapOf(Shape value, boolean data) implements Shape {}

  /**
   * A mapping with known keys.
   *
   * @param title its name in messages, the schema and the reference
   * @param paths whether a JSONPath may be a key too, with any value
   */
  record Fields(String title, List<PlanKey> keys, boolean paths) implements Shape {
    public Fields and(PlanKey... more) {
      return and(List.of(more));
    }

    public Fields and(List<PlanKey> more) {
      return new Fields(title, Stream.concat(keys.stream(), more.stream()).toList(), paths);
    }

    public Fields titled(String title) {
      return new Fields(title, keys, paths);
    }

    public Fields withPaths() {
      return new Fields(title, keys, true);
    }

    public List<String> names() {
      return keys.stream().map(PlanKey::name).toList();
    }

    /** Letter case, {@code -} and {@code _} make no difference. */
    Optional<PlanKey> key(String written) {
      return keys.stream().filter(key -> sameSpelling(key.name(), written)).findFirst();
    }
  }

  /** A scalar or a list, or else a mapping that says more. */
  record Either(Shape shortForm, Shape longForm) implements Shape {}

  /** A shape that is supplied lazily, since it may contain itself. */
  record Lazy(Supplier<Shape> shape) implements Shape {}

  /** One kind of mapping, which has exactly one of the keys that mark it. */
  record Variant(List<String> markerKeys, Fields fields) {}

  /** A mapping of one of several kinds. They are lazy, since they may contain this shape. */
  record OneOf(String title, Supplier<List<Variant>> kinds) implements Shape {}

  static Fields fields(String title, PlanKey... keys) {
    return new Fields(title, List.of(keys), false);
  }

  static Shape choice(String... words) {
    return new Choice(List.of(words));
  }

  static Shape choice(Enum<?>[] options) {
    return new Choice(words(options));
  }

  /** An enum's constants as a plan spells them: {@code per-user}. */
  static List<String> words(Enum<?>[] options) {
    return Stream.of(options)
        .map(o -> o.name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .toList();
  }

  static Shape listOf(Shape item) {
    return new ListOf(item);
  }

  static Shape named(Shape value) {
    return new MapOf(value, false);
  }

  /** Headers, fields and the like. */
  static Shape data(Shape value) {
    return new MapOf(value, true);
  }

  static Shape either(Shape brief, Shape full) {
    return new Either(brief, full);
  }

  /** Whether two spellings are of the same key or word. */
  static boolean sameSpelling(String one, String other) {
    return one.equals(other) || withoutSeparators(one).equalsIgnoreCase(withoutSeparators(other));
  }

  private static String withoutSeparators(String word) {
    return word.replace("-", "").replace("_", "");
  }
}
