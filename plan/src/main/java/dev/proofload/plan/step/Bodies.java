package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.FILE;
import static dev.proofload.plan.model.Shape.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.MediaType;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.step.RequestTemplate.Filler;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Template;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import dev.proofload.plan.yaml.Yaml;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The ways to give a request its body. */
final class Bodies {
  private static final Shape.Fields FILE_PART =
      Shape.fields(
          "file part",
          required("file", FILE, "The file to upload."),
          optional("filename", TEXT, "The name that the server sees. Default: the file's."),
          optional("type", TEXT, "Its media type. Default: what its name suggests."));

  private static final Shape.Fields TEXT_PART =
      Shape.fields(
          "text part",
          required("value", TEXT, "Its text. In JSON, XML or a form, values are escaped for it."),
          optional("type", TEXT, "Its media type, with any charset. Default: none."));

  private static final Shape PART =
      new Shape.OneOf(
          "part",
          () ->
              List.of(
                  new Shape.Kind(List.of("file"), FILE_PART),
                  new Shape.Kind(List.of("value"), TEXT_PART)));

  static final Key[] KEYS = {
    optional("json", Shape.DATA, "A JSON body. A `${…}` that is a whole value keeps its type."),
    optional("form", Shape.data(Shape.listOf(TEXT)), "A URL-encoded form."),
    optional("multipart", Shape.data(Shape.listOf(Shape.either(TEXT, PART))), "A multipart form."),
    optional("body", TEXT, "Text. In JSON, XML or a form, values are escaped for it."),
    optional("body_template", FILE, "As `body`, from a file."),
    optional("body_file", FILE, "A file, sent as it is.")
  };

  private Bodies() {}

  static List<Filler> of(Node step, Steps steps) {
    step.atMostOneOf(Stream.of(KEYS).map(Key::name).toArray(String[]::new));
    Scope scope = steps.scope();
    List<Filler> fillers = new ArrayList<>();
    if (step.has("json")) {
      Value json = json(step.get("json"), scope);
      fillers.add((values, request) -> request.json(json.text(values)));
    }
    for (Node.Entry field : step.entries("form")) {
      for (Node item : field.value().items()) {
        Value value = scope.value(item);
        fillers.add((values, request) -> request.form(field.name(), value.text(values)));
      }
    }
    for (Node.Entry field : step.entries("multipart")) {
      field.value().items().forEach(item -> fillers.add(part(field.name(), item, steps)));
    }
    Optional<String> declared = declaredType(step, steps);
    Optional<Path> file =
        step.find("body_file").or(() -> step.find("body_template")).map(steps.fixed()::file);
    Optional<String> guessed = file.filter(path -> declared.isEmpty()).map(Bodies::typeOf);
    guessed.ifPresent(
        type -> fillers.add((values, request) -> request.header("Content-Type", type)));
    if (step.has("body_file")) {
      Path path = file.orElseThrow();
      fillers.add((values, request) -> request.body(path));
    } else if (step.has("body") || file.isPresent()) {
      Value text =
          text(
              file.map(Yaml::readText).orElseGet(() -> step.get("body")),
              declared.or(() -> guessed).orElse(""),
              scope);
      fillers.add((values, request) -> request.body(text.text(values)));
    }
    return fillers;
  }

  /** YAML as JSON, or text that is JSON already. */
  static Value json(Node node, Scope scope) {
    return node instanceof Node.Scalar && startsAsJson(node.text())
        ? JsonTemplate.ofText(scope.template(node))
        : JsonTemplate.of(node, scope);
  }

  /** Text whose values are escaped for its media type, or for what it looks like. */
  static Value text(Node node, String type, Scope scope) {
    Template template = scope.template(node);
    if (template.literals().stream().allMatch(String::isBlank)) {
      return template.simplest(); // The value is the whole body.
    } else if (type.contains("json") || (type.isEmpty() && JsonTemplate.isJson(template))) {
      return JsonTemplate.ofText(template);
    } else if (type.contains("xml") || (type.isEmpty() && isMarkup(node.text().strip()))) {
      return escaped(template, Bodies::xml);
    } else if (type.contains("urlencoded")) {
      Charset charset = Objects.requireNonNullElse(new MediaType(type).charset(), UTF_8);
      return escaped(template, text -> URLEncoder.encode(text, charset));
    }
    return template.simplest();
  }

  private static boolean startsAsJson(String text) {
    return text.matches("(?s)\\s*[{\\[].*");
  }

  /** A chat line such as {@code <ann> hi} closes no element. */
  private static boolean isMarkup(String text) {
    return text.startsWith("<") && (text.contains("</") || text.contains("/>"));
  }

  private static Value escaped(Template template, UnaryOperator<String> escape) {
    List<Value> holes =
        template.holes().stream()
            .<Value>map(hole -> values -> escape.apply(hole.text(values)))
            .toList();
    return new Template(template.literals(), holes).simplest();
  }

  private static String xml(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&apos;");
  }

  private static Filler part(String name, Node node, Steps steps) {
    if (node instanceof Node.Scalar) {
      Value value = steps.scope().value(node);
      return (values, request) -> request.part(name, value.text(values));
    } else if (node.has("value") && !node.has("type")) {
      return part(name, node.get("value"), steps);
    } else if (node.has("value")) {
      String type = steps.fixed().text(node.get("type"));
      Value value = text(node.get("value"), type.toLowerCase(Locale.ROOT), steps.scope());
      return (values, request) -> request.part(name, value.text(values), type);
    }
    Path file = steps.fixed().file(node.get("file"));
    Value filename =
        node.find("filename")
            .map(steps.scope()::value)
            .orElse(new Value.Fixed("" + file.getFileName()));
    String type = node.find("type").map(steps.fixed()::text).orElse(typeOf(file));
    return (values, request) -> request.file(name, filename.text(values), type, file);
  }

  private static Optional<String> declaredType(Node step, Steps steps) {
    return Stream.concat(step.entries("headers").stream(), steps.http().headers().stream())
        .filter(header -> header.name().equalsIgnoreCase("Content-Type"))
        .findFirst()
        // A type that is only known at run time leaves the body to speak for itself.
        .map(
            header ->
                steps.fixed().isFixed(header.value()) ? steps.fixed().text(header.value()) : "")
        .map(type -> type.toLowerCase(Locale.ROOT));
  }

  private static String typeOf(Path file) {
    return Objects.requireNonNullElse(
        URLConnection.guessContentTypeFromName("" + file.getFileName()),
        "application/octet-stream");
  }
}
