package dev.proofload.plan.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The model as a page of Markdown: a table for each kind of mapping. */
public final class KeyReferencePage {
  private final List<Shape> sections = new ArrayList<>();
  private final List<String> titles = new ArrayList<>();
  private final Shape step;

  private KeyReferencePage(Shape step) {
    this.step = step;
  }

  public static String of(Shape.Fields root, Shape step) {
    KeyReferencePage reference = new KeyReferencePage(step);
    reference.describe(root);
    StringBuilder page =
        new StringBuilder(
            """
            # Keys of a plan

            [Plans](../guides/plans.md) shows them in use. Keys in bold are required, a list of one may be written as its
            item alone, and letter case, `-` and `_` make no difference in a key. This page is generated from the
            model that checks plans.
            """);
    for (int i = 0; i < reference.sections.size(); i++) {
      page.append("\n## ").append(reference.titles.get(i)).append("\n\n");
      page.append(reference.section(reference.sections.get(i)));
    }
    return page.toString();
  }

  private String section(Shape shape) {
    if (shape instanceof Shape.OneOf one) {
      return one.kinds().get().stream()
          .map(kind -> "| %s | %s |\n".formatted(words(kind.markerKeys()), describe(kind.fields())))
          .collect(Collectors.joining("", "| With the key | It is a |\n|---|---|\n", ""));
    }
    Shape.Fields fields = (Shape.Fields) shape;
    String paths = fields.paths() ? "| `$.…` | any JSON | The value at a JSONPath. |\n" : "";
    return fields.keys().stream()
        .map(
            key ->
                (key.required() ? "| **`%s`** | %s | %s |\n" : "| `%s` | %s | %s |\n")
                    .formatted(key.name(), describe(key.shape()), key.doc()))
        .collect(Collectors.joining("", "| Key | Value | Meaning |\n|---|---|---|\n" + paths, ""));
  }

  private String describe(Shape shape) {
    return switch (shape) {
      case Shape.SingleValue single -> single.kind();
      case Shape.Choice choice -> words(choice.words());
      case Shape.Secret secret -> describe(secret.shape());
      case Shape.AnyStep any -> describe(step);
      case Shape.Lazy later -> describe(later.shape().get());
      case Shape.AnyJson data -> "any JSON";
      case Shape.ListOf list -> "list of " + describe(list.item());
      case Shape.MapOf named -> "name: " + describe(named.value());
      case Shape.Fields fields -> link(fields.title(), fields);
      case Shape.Either either ->
          describe(either.shortForm()) + " or " + describe(either.longForm());
      case Shape.OneOf one -> link(one.title(), one);
    };
  }

  private String link(String title, Shape shape) {
    if (!titles.contains(title)) {
      titles.add(title);
      sections.add(shape);
    }
    return "[%s](#%s)".formatted(title, title.replace(' ', '-'));
  }

  private static String words(List<String> words) {
    return words.stream().collect(Collectors.joining("`, `", "`", "`"));
  }
}
