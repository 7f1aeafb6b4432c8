package dev.proofload.http.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Think;
import dev.proofload.http.Events;
import dev.proofload.http.WebSocket;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.ReplyChecks;
import dev.proofload.plan.spi.StepChecks;
import dev.proofload.plan.spi.StepChecks.Check;
import dev.proofload.plan.spi.StepChecks.Extractor;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.JsonDocument;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * WebSockets and server-sent events. Each step opens its stream, goes through it, and closes it.
 */
final class StreamSteps {
  private static final Shape CONDITIONS =
      fields(
              "message condition",
              ReplyChecks.CONTAINS,
              optional("event", TEXT, "The name of a server-sent event."))
          .withPaths();

  private static final Shape.Fields RECEIVE =
      fields(
          "event",
          optional("receive", TEXT, "Waits for a message, as a step of this name."),
          optional("until", CONDITIONS, "Skips messages until one is like this."),
          optional("expect", CONDITIONS, "What the message must be."),
          optional(
              "save",
              Shape.named(Shape.either(TEXT, fields("message source", ReplyChecks.REGEX))),
              "Names for parts of the message: a JSONPath, or a pattern."),
          optional("think", Shape.TIME, "A wait afterwards, with the stream open."));

  private static final Shape MESSAGE =
      RECEIVE
          .titled("message")
          .and(
              optional(
                  "send",
                  Shape.DATA,
                  "Text, or a mapping or list as JSON. With `receive`, the step starts here."));

  static final StepKind WEBSOCKET =
      StepKind.of(
          fields(
                  "websocket step",
                  required("websocket", TEXT, "The path or URL. The handshake is a step."))
              .and(RequestTemplate.KEYS)
              .and(
                  required(
                      "messages", Shape.listOf(MESSAGE), "What is sent and awaited, in order.")),
          StreamSteps::webSocket);

  static final StepKind EVENTS =
      StepKind.of(
          fields(
                  "events step",
                  required(
                      "events",
                      TEXT,
                      "The path or URL of server-sent events. Opening it is a step."))
              .and(RequestTemplate.KEYS)
              .and(required("messages", Shape.listOf(RECEIVE), "What is awaited, in order.")),
          StreamSteps::events);

  private record Message(String event, String text) {
    JsonDocument json() {
      return JsonDocument.parse(text);
    }
  }

  private StreamSteps() {}

  private static CompiledStep webSocket(YamlNode node, StepCompiler compiler) {
    RequestTemplate request = new RequestTemplate("GET", node.get("websocket"), node, compiler);
    String name = compiler.name(node, "WS " + request.defaultName);
    List<BiConsumer<Values, WebSocket>> actions =
        actions(node, compiler, item -> webSocketAction(item, compiler));
    return request.withSessionOpened(
        CompiledStep.of(
                values -> {
                  try (WebSocket socket = request.fill(values, name).webSocket()) {
                    actions.forEach(action -> action.accept(values, socket));
                  }
                })
            .withStepNames(names(name, node, compiler)));
  }

  private static BiConsumer<Values, WebSocket> webSocketAction(
      YamlNode item, StepCompiler compiler) {
    Optional<ValueSource> sent =
        item.find("send")
            .map(
                it ->
                    it instanceof YamlNode.Scalar
                        ? RequestBodies.text(it, "", compiler.scope())
                        : RequestBodies.json(it, compiler.scope()));
    if (!receives(item)) {
      return (values, socket) -> sent.ifPresent(text -> socket.send(text.text(values)));
    }
    String name = compiler.constants().nonSecretText(item.get("receive"));
    StepChecks<Message> checks = checks(item, compiler);
    return (values, socket) -> {
      Predicate<String> wanted = text -> checks.acceptIfDone(values, new Message("message", text));
      if (sent.isPresent()) {
        socket.ask(
            name, CompiledStep.buildOrFail(values, name, () -> sent.get().text(values)), wanted);
      } else {
        socket.receive(name, wanted);
      }
    };
  }

  private static CompiledStep events(YamlNode node, StepCompiler compiler) {
    RequestTemplate request = new RequestTemplate("GET", node.get("events"), node, compiler);
    String name = compiler.name(node, "SSE " + request.defaultName);
    List<BiConsumer<Values, Events>> actions =
        actions(node, compiler, item -> eventAction(item, compiler));
    return request.withSessionOpened(
        CompiledStep.of(
                values -> {
                  try (Events stream = request.fill(values, name).events()) {
                    actions.forEach(action -> action.accept(values, stream));
                  }
                })
            .withStepNames(names(name, node, compiler)));
  }

  private static BiConsumer<Values, Events> eventAction(YamlNode item, StepCompiler compiler) {
    if (!receives(item)) {
      return (values, stream) -> {};
    }
    String name = compiler.constants().nonSecretText(item.get("receive"));
    StepChecks<Message> checks = checks(item, compiler);
    return (values, stream) ->
        stream.receive(
            name, event -> checks.acceptIfDone(values, new Message(event.name(), event.data())));
  }

  private static <S> List<BiConsumer<Values, S>> actions(
      YamlNode node, StepCompiler compiler, Function<YamlNode, BiConsumer<Values, S>> compile) {
    List<BiConsumer<Values, S>> actions = new ArrayList<>();
    for (YamlNode item : node.items("messages")) {
      actions.add(compile.apply(item));
      if (item.has("think")) {
        Think time = compiler.constants().parse(item.get("think"), Think::parse);
        actions.add((values, stream) -> values.user().think(time.least(), time.most()));
      }
    }
    return actions;
  }

  /** The steps of a stream: its opening, and each wait for a message. */
  private static List<String> names(String opening, YamlNode node, StepCompiler compiler) {
    List<String> names = new ArrayList<>(List.of(opening));
    for (YamlNode item : node.items("messages")) {
      item.find("receive").map(compiler.constants()::nonSecretText).ifPresent(names::add);
    }
    return names;
  }

  private static boolean receives(YamlNode item) {
    return item.has("receive") || item.has("until") || item.has("expect") || item.has("save");
  }

  private static StepChecks<Message> checks(YamlNode item, StepCompiler compiler) {
    return StepChecks.of(
        item,
        compiler.scope(),
        node -> conditions(node, compiler),
        source -> ReplyChecks.extractor(source, compiler.scope(), Message::text));
  }

  private static List<Check<Message>> conditions(YamlNode node, StepCompiler compiler) {
    List<Check<Message>> checks = new ArrayList<>();
    Extractor<Message> event = new Extractor<>("event", message -> Optional.of(message.event()));
    node.find("event")
        .ifPresent(name -> checks.add(StepChecks.equal(event, name, compiler.scope())));
    checks.addAll(ReplyChecks.bodyConditions(node, compiler.scope(), Message::text, Message::json));
    return checks;
  }
}
