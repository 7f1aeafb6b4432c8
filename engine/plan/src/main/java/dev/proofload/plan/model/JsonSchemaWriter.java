package dev.proofload.plan.model;

import dev.proofload.store.Json;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The model as a JSON Schema, for editors. */
public final class JsonSchemaWriter {
  private final ObjectNode definitions = object();
  private final Shape step;

  private JsonSchemaWriter(Shape step) {
    this.step = step;
  }

  public static String of(Shape.Fields root, Shape step) {
    JsonSchemaWriter schema = new JsonSchemaWriter(step);
    ObjectNode all = object().put("$schema", "http://json-schema.org/draft-07/schema#");
    all.put("title", "Proofload " + root.title());
    all.setAll(schema.fields(root));
    all.set("definitions", schema.definitions);
    return Json.pretty(all);
  }

  private ObjectNode describe(Shape shape) {
    return switch (shape) {
      case Shape.SingleValue single -> ref("value", () -> types("string", "number", "boolean"));
      case Shape.Choice choice ->
          anyOf(List.of(words(choice), object().put("type", "string").put("pattern", "\\$\\{")));
      case Shape.Secret secret -> describe(secret.shape());
      case Shape.AnyStep any -> describe(step);
      case Shape.Lazy later -> describe(later.shape().get());
      case Shape.AnyJson data -> object();
      case Shape.ListOf list ->
          anyOf(
              List.of(
                  object().put("type", "array").set("items", describe(list.item())),
                  describe(list.item())));
      case Shape.MapOf named ->
          object().put("type", "object").set("additionalProperties", describe(named.value()));
      case Shape.Fields fields -> ref(fields.title(), () -> fields(fields));
      case Shape.Either either ->
          anyOf(List.of(describe(either.shortForm()), describe(either.longForm())));
      case Shape.OneOf one ->
          ref(one.title(), () -> anyOf(one.kinds().get().stream().map(this::kind).toList()));
    };
  }

  private ObjectNode kind(Shape.Variant kind) {
    ObjectNode marked = object();
    kind.markerKeys()
        .forEach(mark -> marked.withArray("oneOf").addObject().putArray("required").add(mark));
    ObjectNode both = object();
    both.putArray("allOf").add(describe(kind.fields())).add(marked);
    return both;
  }

  private ObjectNode fields(Shape.Fields fields) {
    ObjectNode schema = object().put("type", "object").put("additionalProperties", false);
    for (PlanKey key : fields.keys()) {
      schema
          .withObject("properties")
          .set(key.name(), describe(key.shape()).put("description", key.doc()));
      if (key.required()) {
        schema.withArray("required").add(key.name());
      }
    }
    if (fields.paths()) {
      schema.putObject("patternProperties").putObject("^\\$");
    }
    return schema;
  }

  private ObjectNode ref(String title, Supplier<ObjectNode> definition) {
    String name = title.replace(' ', '-');
    if (!definitions.has(name)) {
      definitions.putObject(name); // First, since a definition may refer to itself.
      definitions.set(name, definition.get());
    }
    return object().put("$ref", "#/definitions/" + name);
  }

  private static ObjectNode words(Shape.Choice choice) {
    if (choice.equals(Shape.FLAG)) {
      return object().put("type", "boolean");
    }
    ObjectNode schema = object();
    choice.words().forEach(schema.putArray("enum")::add);
    return schema;
  }

  private static ObjectNode types(String... types) {
    ObjectNode schema = object();
    ArrayNode list = schema.putArray("type");
    List.of(types).forEach(list::add);
    return schema;
  }

  private static ObjectNode anyOf(List<ObjectNode> options) {
    ObjectNode schema = object();
    schema.putArray("anyOf").addAll(options);
    return schema;
  }

  private static ObjectNode object() {
    return Json.MAPPER.createObjectNode();
  }
}
