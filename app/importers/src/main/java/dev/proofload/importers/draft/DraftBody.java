package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.PercentEncoding;
import dev.proofload.importers.draft.ValueSlot.Kind;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.ShellVariables;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A request's body: its values, and the most readable way to write it that sends the same. */
final class DraftBody {
  static final String FORM = "application/x-www-form-urlencoded";
  private static final int MAX_INLINE_LENGTH = 64 << 10;

  final List<ValueSlot> slots = new ArrayList<>();
  private final Payload payload;
  private Optional<DraftJsonBody> json = Optional.empty();
  private boolean form;

  DraftBody(Payload sent, String contentType) {
    Payload whole = inCharset(sent, new MediaType(contentType));
    payload = whole instanceof Payload.Binary binary ? parts(binary, contentType) : whole;
    if (payload instanceof Payload.Text(String text) && !text.isEmpty()) {
      split(text, contentType);
    } else if (payload instanceof Payload.Parts(var parts)) {
      parts.forEach(
          part ->
              slots.add(
                  SlotParser.value(
                      Kind.FIELD,
                      part.name(),
                      isField(part) ? ((Payload.Text) part.content()).text() : "")));
    }
  }

  /** The step's key for it, if it has one. Files get their paths from the function. */
  Map<String, Object> toYaml(Function<Payload, String> files) {
    if (payload instanceof Payload.Parts(var parts)) {
      return Map.of("multipart", multipart(parts, files));
    }
    String text = payload instanceof Payload.Text whole ? whole.text() : "";
    if (!(payload instanceof Payload.Text)
        || (text.length() > MAX_INLINE_LENGTH
            && slots.stream().noneMatch(ValueSlot::hasPlaceholder))) {
      return Map.of("body_file", files.apply(payload));
    } else if (json.isPresent()) {
      return Map.of("json", json.get().toYaml());
    } else if (form && isMap(text, slots)) {
      return Map.of("form", map(slots));
    }
    return text.isEmpty() ? Map.of() : Map.of("body", ValueSlot.asSent(slots));
  }

  /**
   * Whether writing the pairs as a map sends the same text, apart from how spaces and punctuation
   * are encoded.
   */
  static boolean isMap(String text, List<ValueSlot> pairs) {
    List<ValueSlot> values = pairs.stream().filter(slot -> slot.kind != Kind.BETWEEN).toList();
    String again =
        values.stream()
            .map(
                slot ->
                    PercentEncoding.encodeValue(slot.name)
                        + "="
                        + PercentEncoding.encodeValue(slot.value))
            .collect(Collectors.joining("&"));
    return values.stream().map(slot -> slot.name).distinct().count() == values.size()
        && values.stream().noneMatch(slot -> slot.name.isEmpty() || !YamlWriter.isKey(slot.name))
        && (again.equals(text)
            || (values.stream().anyMatch(ValueSlot::hasPlaceholder)
                && !again.contains("%EF%BF%BD") // Bytes that were not UTF-8.
                && SlotParser.decode(again).equals(SlotParser.decode(text))));
  }

  static Map<String, Object> map(List<ValueSlot> pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    pairs.stream()
        .filter(slot -> slot.kind != Kind.BETWEEN)
        .forEach(slot -> map.put(slot.name, slot.decoded()));
    return map;
  }

  private void split(String text, String contentType) {
    List<MultipartSection> parts = MultipartSection.split(contentType, text);
    json = parts.isEmpty() ? DraftJsonBody.of(text) : Optional.empty();
    form = RecordedExchange.mediaType(contentType).equals(FORM) && !text.matches("(?s)\\s*[<{].*");
    if (json.isPresent()) {
      slots.addAll(json.get().slots);
    } else if (parts.isEmpty()) {
      slots.addAll(form ? SlotParser.pairs(Kind.FIELD, text) : SlotParser.text(text));
    } else {
      int done = 0;
      for (MultipartSection part : parts) {
        slots.add(ValueSlot.separator(text.substring(done, part.start())));
        slots.add(
            SlotParser.value(Kind.FIELD, part.name(), text.substring(part.start(), part.end())));
        done = part.end();
      }
      slots.add(ValueSlot.separator(text.substring(done)));
    }
  }

  private Map<String, Object> multipart(List<Payload.Part> parts, Function<Payload, String> files) {
    Map<String, List<Object>> byName = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      Payload.Part part = parts.get(i);
      Map<String, Object> upload = new LinkedHashMap<>();
      if (!isField(part)) {
        upload.put("file", files.apply(part.content()));
        upload.put("filename", ValueSlot.literal(part.filename().orElse("")));
      } else {
        upload.put("value", slots.get(i).decoded());
      }
      if (!part.type().isEmpty()) {
        upload.put("type", ValueSlot.literal(part.type()));
      }
      byName
          .computeIfAbsent(part.name(), name -> new ArrayList<>())
          .add(isField(part) && part.type().isEmpty() ? slots.get(i).decoded() : upload);
    }
    Map<String, Object> written = new LinkedHashMap<>();
    byName.forEach((name, all) -> written.put(name, all.size() == 1 ? all.getFirst() : all));
    return written;
  }

  private static boolean isField(Payload.Part part) {
    return part.filename().isEmpty() && part.content() instanceof Payload.Text;
  }

  /**
   * Decodes a body in its declared charset, since that is the charset in which the plan will send
   * the text.
   */
  private static Payload inCharset(Payload sent, MediaType type) {
    Charset charset = type.charset();
    ByteBuffer bytes =
        switch (sent) {
          case Payload.Text(String text)
              when !type.isUtf8() && !ShellVariables.MARK.matcher(text).find() ->
              ByteBuffer.wrap(text.getBytes(UTF_8));
          case Payload.Binary binary when !type.isUtf8() -> binary.bytes();
          default -> null;
        };
    if (bytes == null || charset == null || !charset.canEncode()) {
      return sent;
    }
    String text = charset.decode(bytes.duplicate()).toString();
    if (sent.equals(new Payload.Text(text))) {
      return sent;
    }
    boolean inline = text.length() <= MAX_INLINE_LENGTH && charset.encode(text).equals(bytes);
    return inline ? new Payload.Text(text) : new Payload.Binary(bytes);
  }

  /** Splits a multipart upload into parts, since the fields beside its file may hold tokens. */
  private static Payload parts(Payload.Binary binary, String contentType) {
    String bytes = ISO_8859_1.decode(binary.bytes().duplicate()).toString();
    List<Payload.Part> parts =
        MultipartSection.split(contentType, bytes).stream()
            .map(
                part ->
                    new Payload.Part(
                        HeaderFields.decode(part.name()),
                        part.filename().map(HeaderFields::decode),
                        part.type(),
                        Payload.of(bytes.substring(part.start(), part.end()).getBytes(ISO_8859_1))))
            .toList();
    return parts.isEmpty() ? binary : new Payload.Parts(parts);
  }
}
