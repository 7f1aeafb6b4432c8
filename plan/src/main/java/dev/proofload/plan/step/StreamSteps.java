package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Think;
import dev.proofload.http.Events;
import dev.proofload.http.Lookup;
import dev.proofload.http.WebSocket;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.step.Checks.Check;
import dev.proofload.plan.step.Checks.Picker;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * WebSockets and server-sent events. Each step opens its stream, goes through it, and closes it.
 */
final class StreamSteps {
  private static final Shape CONDITIONS =
      fields(
              "message condition",
              Replies.CONTAINS,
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
              Shape.named(Shape.either(TEXT, fields("message source", Replies.REGEX))),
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
    JsonNode tree() {
      try {
        return Value.EXACT.readTree(text);
      } catch (JacksonException notJson) {
        return MissingNode.getInstance();
      }
    }
  }

  private StreamSteps() {}

  private static Step webSocket(Node node, Steps steps) {
    RequestTemplate request = new RequestTemplate("GET", node.get("websocket"), node, steps);
    String name = steps.name(node, "WS " + request.defaultName);
    List<BiConsumer<Values, WebSocket>> turns =
        turns(node, steps, item -> webSocketTurn(item, steps));
    return request.prepared(
        Step.of(
                values -> {
                  try (WebSocket socket = request.fill(values, name).webSocket()) {
                    turns.forEach(turn -> turn.accept(values, socket));
                  }
                })
            .recording(names(name, node, steps)));
  }

  private static BiConsumer<Values, WebSocket> webSocketTurn(Node item, Steps steps) {
    Optional<Value> sent =
        item.find("send")
            .map(
                it ->
                    it instanceof Node.Scalar
                        ? Bodies.text(it, "", steps.scope())
                        : Bodies.json(it, steps.scope()));
    if (!receives(item)) {
      return (values, socket) -> sent.ifPresent(text -> socket.send(text.text(values)));
    }
    String name = steps.fixed().shown(item.get("receive"));
    Checks<Message> checks = checks(item, steps);
    return (values, socket) -> {
      Predicate<String> wanted = text -> checks.acceptIfDone(values, new Message("message", text));
      if (sent.isPresent()) {
        socket.ask(name, Step.filling(values, name, () -> sent.get().text(values)), wanted);
      } else {
        socket.receive(name, wanted);
      }
    };
  }

  private static Step events(Node node, Steps steps) {
    RequestTemplate request = new RequestTemplate("GET", node.get("events"), node, steps);
    String name = steps.name(node, "SSE " + request.defaultName);
    List<BiConsumer<Values, Events>> turns = turns(node, steps, item -> eventTurn(item, steps));
    return request.prepared(
        Step.of(
                values -> {
                  try (Events stream = request.fill(values, name).events()) {
                    turns.forEach(turn -> turn.accept(values, stream));
                  }
                })
            .recording(names(name, node, steps)));
  }

  private static BiConsumer<Values, Events> eventTurn(Node item, Steps steps) {
    if (!receives(item)) {
      return (values, stream) -> {};
    }
    String name = steps.fixed().shown(item.get("receive"));
    Checks<Message> checks = checks(item, steps);
    return (values, stream) ->
        stream.receive(
            name, event -> checks.acceptIfDone(values, new Message(event.name(), event.data())));
  }

  private static <S> List<BiConsumer<Values, S>> turns(
      Node node, Steps steps, Function<Node, BiConsumer<Values, S>> compile) {
    List<BiConsumer<Values, S>> turns = new ArrayList<>();
    for (Node item : node.items("messages")) {
      turns.add(compile.apply(item));
      if (item.has("think")) {
        Think time = steps.fixed().parse(item.get("think"), Think::parse);
        turns.add((values, stream) -> values.user().think(time.least(), time.most()));
      }
    }
    return turns;
  }

  /** The steps of a stream: its opening, and each wait for a message. */
  private static List<String> names(String opening, Node node, Steps steps) {
    List<String> names = new ArrayList<>(List.of(opening));
    for (Node item : node.items("messages")) {
      item.find("receive").map(steps.fixed()::shown).ifPresent(names::add);
    }
    return names;
  }

  private static boolean receives(Node item) {
    return item.has("receive") || item.has("until") || item.has("expect") || item.has("save");
  }

  private static Checks<Message> checks(Node item, Steps steps) {
    return Checks.of(
        item, steps.scope(), node -> conditions(node, steps), source -> picker(source, steps));
  }

  private static List<Check<Message>> conditions(Node node, Steps steps) {
    List<Check<Message>> checks = new ArrayList<>();
    Picker<Message> event = new Picker<>("event", message -> Optional.of(message.event()));
    node.find("event").ifPresent(name -> checks.add(Checks.equal(event, name, steps.scope())));
    checks.addAll(Replies.onBody(node, steps.scope(), Message::text, Message::tree));
    return checks;
  }

  private static Picker<Message> picker(Node source, Steps steps) {
    if (Replies.isJson(source)) {
      return Replies.json(source, steps, Message::tree);
    }
    Lookup lookup = Replies.lookup(source, steps);
    return new Picker<>(
        lookup.toString(), message -> lookup.first(message.text()).map(Value::from));
  }
}
