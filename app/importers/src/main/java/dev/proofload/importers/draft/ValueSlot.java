package dev.proofload.importers.draft;

import dev.proofload.importers.traffic.ShellVariables;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A piece of a request: a value that a placeholder may replace, or the text between values. */
final class ValueSlot {
  enum Kind {
    BETWEEN,
    /** A segment, named after the one before it. */
    PATH,
    QUERY,
    HEADER,
    COOKIE,
    FIELD,
    /** A JSON number. */
    NUMBER,
    /** A JSON string. */
    STRING
  }

  final Kind kind;
  final String name;
  final String value;

  /** The value as it was sent. */
  private final String raw;

  private final UnaryOperator<String> encoding;

  /** The JSON key above its own, if there is one. */
  String parent = "";

  /** The same value in smaller pieces, such as the JSON in a form's field. */
  List<ValueSlot> inner = List.of();

  /** The earlier reply that it came from. */
  @Nullable CorrelationCandidate candidate;

  /** The name inside its placeholder; empty if it has none. */
  String placeholder = "";

  ValueSlot(Kind kind, String name, String value, String raw, UnaryOperator<String> encoding) {
    this.kind = kind;
    this.name = name;
    this.value = value;
    this.raw = raw;
    this.encoding = encoding;
  }

  static ValueSlot of(Kind kind, String name, String value) {
    return new ValueSlot(kind, name, value, value, text -> text);
  }

  static ValueSlot separator(String text) {
    return of(Kind.BETWEEN, "", text);
  }

  /** A slot that is only a placeholder. */
  static ValueSlot placeholder(String name) {
    ValueSlot slot = separator("");
    slot.placeholder = name;
    return slot;
  }

  /** This slot and its inner slots, except those that a placeholder replaces. */
  Stream<ValueSlot> all() {
    return placeholder.isEmpty()
        ? Stream.concat(Stream.of(this), inner.stream().flatMap(ValueSlot::all))
        : Stream.of(this);
  }

  boolean hasPlaceholder() {
    return !placeholder.isEmpty()
        || inner.stream().anyMatch(ValueSlot::hasPlaceholder)
        || ShellVariables.MARK.matcher(value).find();
  }

  /** The decoded text, for a position where the plan encodes the whole value. */
  String decoded() {
    return written(value, text -> text);
  }

  /**
   * The text as it was sent, for a position where the plan encodes only its placeholders' values.
   */
  static String asSent(List<ValueSlot> slots) {
    return slots.stream()
        .map(slot -> slot.written(slot.raw, slot.encoding))
        .collect(Collectors.joining());
  }

  private String written(String whole, UnaryOperator<String> encode) {
    if (!placeholder.isEmpty()) {
      return "${" + placeholder + "}";
    } else if (inner.stream().noneMatch(ValueSlot::hasPlaceholder)) {
      return literal(whole);
    }
    return inner.stream()
        .map(
            slot ->
                slot.written(
                    encode.apply(slot.raw), text -> encode.apply(slot.encoding.apply(text))))
        .collect(Collectors.joining());
  }

  /** Escapes text so that a plan sends it unchanged, apart from shell variables. */
  static String literal(String text) {
    return ShellVariables.MARK.matcher(text.replace("${", "$${")).replaceAll("\\${env.$1}");
  }
}
