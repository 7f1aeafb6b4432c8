package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.FILE;
import static dev.proofload.plan.model.Shape.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.MediaType;
import dev.proofload.http.yaml.RequestTemplate.RequestSetter;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.TextTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.plan.yaml.YamlParser;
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
final class RequestBodies {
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
                  new Shape.Variant(List.of("file"), FILE_PART),
                  new Shape.Variant(List.of("value"), TEXT_PART)));

  static final PlanKey[] KEYS = {
    optional("json", Shape.DATA, "A JSON body. A `${…}` that is a whole value keeps its type."),
    optional("form", Shape.data(Shape.listOf(TEXT)), "A URL-encoded form."),
    optional("multipart", Shape.data(Shape.listOf(Shape.either(TEXT, PART))), "A multipart form."),
    optional("body", TEXT, "Text. In JSON, XML or a form, values are escaped for it."),
    optional("body_template", FILE, "As `body`, from a file."),
    optional("body_file", FILE, "A file, sent as it is.")
  };

  private RequestBodies() {}

  static List<RequestSetter> of(YamlNode step, StepCompiler compiler) {
    step.atMostOneOf(Stream.of(KEYS).map(PlanKey::name).toArray(String[]::new));
    VariableScope scope = compiler.scope();
    List<RequestSetter> fillers = new ArrayList<>();
    if (step.has("json")) {
      ValueSource json = json(step.get("json"), scope);
      fillers.add((values, request) -> request.json(json.text(values)));
    }
    for (YamlNode.Entry field : step.entries("form")) {
      for (YamlNode item : field.value().items()) {
        ValueSource value = scope.value(item);
        fillers.add((values, request) -> request.form(field.name(), value.text(values)));
      }
    }
    for (YamlNode.Entry field : step.entries("multipart")) {
      field.value().items().forEach(item -> fillers.add(part(field.name(), item, compiler)));
    }
    Optional<String> declared = declaredType(step, compiler);
    Optional<Path> file =
        step.find("body_file").or(() -> step.find("body_template")).map(compiler.constants()::file);
    Optional<String> guessed = file.filter(path -> declared.isEmpty()).map(RequestBodies::typeOf);
    guessed.ifPresent(
        type -> fillers.add((values, request) -> request.header("Content-Type", type)));
    if (step.has("body_file")) {
      Path path = file.orElseThrow();
      fillers.add((values, request) -> request.body(path));
    } else if (step.has("body") || file.isPresent()) {
      ValueSource text =
          text(
              file.map(YamlParser::readText).orElseGet(() -> step.get("body")),
              declared.or(() -> guessed).orElse(""),
              scope);
      fillers.add((values, request) -> request.body(text.text(values)));
    }
    return fillers;
  }

  /** YAML as JSON, or text that is JSON already. */
  static ValueSource json(YamlNode node, VariableScope scope) {
    return node instanceof YamlNode.Scalar && startsAsJson(node.text())
        ? JsonTemplate.ofText(scope.template(node))
        : JsonTemplate.of(node, scope);
  }

  /** Text whose values are escaped for its media type, or for what it looks like. */
  static ValueSource text(YamlNode node, String type, VariableScope scope) {
    TextTemplate template = scope.template(node);
    if (template.literals().stream().allMatch(String::isBlank)) {
      return template.simplify(); // The value is the whole body.
    } else if (type.contains("json") || (type.isEmpty() && JsonTemplate.isJson(template))) {
      return JsonTemplate.ofText(template);
    } else if (type.contains("xml") || (type.isEmpty() && isMarkup(node.text().strip()))) {
      return escaped(template, RequestBodies::xml);
    } else if (type.contains("urlencoded")) {
      Charset charset = Objects.requireNonNullElse(new MediaType(type).charset(), UTF_8);
      return escaped(template, text -> URLEncoder.encode(text, charset));
    }
    return template.simplify();
  }

  private static boolean startsAsJson(String text) {
    return text.matches("(?s)\\s*[{\\[].*");
  }

  /** A chat line such as {@code <ann> hi} closes no element. */
  private static boolean isMarkup(String text) {
    return text.startsWith("<") && (text.contains("</") || text.contains("/>"));
  }

  private static ValueSource escaped(TextTemplate template, UnaryOperator<String> escape) {
    List<ValueSource> placeholders =
        template.placeholders().stream()
            .<ValueSource>map(placeholder -> values -> escape.apply(placeholder.text(values)))
            .toList();
    return new TextTemplate(template.literals(), placeholders).simplify();
  }

  private static String xml(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&apos;");
  }

  private static RequestSetter part(String name, YamlNode node, StepCompiler compiler) {
    if (node instanceof YamlNode.Scalar) {
      ValueSource value = compiler.scope().value(node);
      return (values, request) -> request.part(name, value.text(values));
    } else if (node.has("value") && !node.has("type")) {
      return part(name, node.get("value"), compiler);
    } else if (node.has("value")) {
      String type = compiler.constants().text(node.get("type"));
      ValueSource value = text(node.get("value"), type.toLowerCase(Locale.ROOT), compiler.scope());
      return (values, request) -> request.part(name, value.text(values), type);
    }
    Path file = compiler.constants().file(node.get("file"));
    ValueSource filename =
        node.find("filename")
            .map(compiler.scope()::value)
            .orElse(new ValueSource.Constant("" + file.getFileName()));
    String type = node.find("type").map(compiler.constants()::text).orElse(typeOf(file));
    return (values, request) -> request.file(name, filename.text(values), type, file);
  }

  private static Optional<String> declaredType(YamlNode step, StepCompiler compiler) {
    return Stream.concat(
            step.entries("headers").stream(), HttpSettings.of(compiler).headers().stream())
        .filter(header -> header.name().equalsIgnoreCase("Content-Type"))
        .findFirst()
        // If the type is only known at run time, it is guessed from the body.
        .map(
            header ->
                compiler.constants().isConstant(header.value())
                    ? compiler.constants().text(header.value())
                    : "")
        .map(type -> type.toLowerCase(Locale.ROOT));
  }

  private static String typeOf(Path file) {
    return Objects.requireNonNullElse(
        URLConnection.guessContentTypeFromName("" + file.getFileName()),
        "application/octet-stream");
  }
}
