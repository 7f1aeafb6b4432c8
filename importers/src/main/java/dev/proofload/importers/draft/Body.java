package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.http.message.Fields;
import dev.proofload.http.message.MediaType;
import dev.proofload.http.message.Percent;
import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.importers.traffic.Exchange;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.Variables;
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
final class Body {
  static final String FORM = "application/x-www-form-urlencoded";
  private static final int LONGEST_INLINE = 64 << 10;

  final List<Slot> slots = new ArrayList<>();
  private final Payload payload;
  private Optional<JsonBody> json = Optional.empty();
  private boolean form;

  Body(Payload sent, String contentType) {
    Payload whole = inCharset(sent, new MediaType(contentType));
    payload = whole instanceof Payload.Binary binary ? parts(binary, contentType) : whole;
    if (payload instanceof Payload.Text(String text) && !text.isEmpty()) {
      split(text, contentType);
    } else if (payload instanceof Payload.Parts(var parts)) {
      parts.forEach(
          part ->
              slots.add(
                  Slots.value(
                      Kind.FIELD,
                      part.name(),
                      isField(part) ? ((Payload.Text) part.content()).text() : "")));
    }
  }

  /** The step's key for it, if it has one. Files get their paths from the function. */
  Map<String, Object> written(Function<Payload, String> files) {
    if (payload instanceof Payload.Parts(var parts)) {
      return Map.of("multipart", multipart(parts, files));
    }
    String text = payload instanceof Payload.Text whole ? whole.text() : "";
    if (!(payload instanceof Payload.Text)
        || (text.length() > LONGEST_INLINE && slots.stream().noneMatch(Slot::varies))) {
      return Map.of("body_file", files.apply(payload));
    } else if (json.isPresent()) {
      return Map.of("json", json.get().written());
    } else if (form && isMap(text, slots)) {
      return Map.of("form", map(slots));
    }
    return text.isEmpty() ? Map.of() : Map.of("body", Slot.asSent(slots));
  }

  /** Whether pairs come out the same from a map, but for how a space or a sign is encoded. */
  static boolean isMap(String text, List<Slot> pairs) {
    List<Slot> values = pairs.stream().filter(slot -> slot.kind != Kind.BETWEEN).toList();
    String again =
        values.stream()
            .map(slot -> Percent.value(slot.name) + "=" + Percent.value(slot.value))
            .collect(Collectors.joining("&"));
    return values.stream().map(slot -> slot.name).distinct().count() == values.size()
        && values.stream().noneMatch(slot -> slot.name.isEmpty() || !Yaml.isKey(slot.name))
        && (again.equals(text)
            || (values.stream().anyMatch(Slot::varies)
                && !again.contains("%EF%BF%BD") // Bytes that were not UTF-8.
                && Slots.decode(again).equals(Slots.decode(text))));
  }

  static Map<String, Object> map(List<Slot> pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    pairs.stream()
        .filter(slot -> slot.kind != Kind.BETWEEN)
        .forEach(slot -> map.put(slot.name, slot.decoded()));
    return map;
  }

  private void split(String text, String contentType) {
    List<Multipart> parts = Multipart.split(contentType, text);
    json = parts.isEmpty() ? JsonBody.of(text) : Optional.empty();
    form = Exchange.mediaType(contentType).equals(FORM) && !text.matches("(?s)\\s*[<{].*");
    if (json.isPresent()) {
      slots.addAll(json.get().slots);
    } else if (parts.isEmpty()) {
      slots.addAll(form ? Slots.pairs(Kind.FIELD, text) : Slots.text(text));
    } else {
      int done = 0;
      for (Multipart part : parts) {
        slots.add(Slot.between(text.substring(done, part.start())));
        slots.add(Slots.value(Kind.FIELD, part.name(), text.substring(part.start(), part.end())));
        done = part.end();
      }
      slots.add(Slot.between(text.substring(done)));
    }
  }

  private Map<String, Object> multipart(List<Payload.Part> parts, Function<Payload, String> files) {
    Map<String, List<Object>> byName = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      Payload.Part part = parts.get(i);
      Map<String, Object> upload = new LinkedHashMap<>();
      if (!isField(part)) {
        upload.put("file", files.apply(part.content()));
        upload.put("filename", Slot.literal(part.filename().orElse("")));
      } else {
        upload.put("value", slots.get(i).decoded());
      }
      if (!part.type().isEmpty()) {
        upload.put("type", Slot.literal(part.type()));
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

  /** A plan writes text in the declared charset, so its text is the bytes as that reads them. */
  private static Payload inCharset(Payload sent, MediaType type) {
    Charset charset = type.charset();
    ByteBuffer bytes =
        switch (sent) {
          case Payload.Text(String text)
              when !type.isUtf8() && !Variables.MARK.matcher(text).find() ->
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
    boolean inline = text.length() <= LONGEST_INLINE && charset.encode(text).equals(bytes);
    return inline ? new Payload.Text(text) : new Payload.Binary(bytes);
  }

  /** Takes an upload apart, since the fields beside its file may be tokens. */
  private static Payload parts(Payload.Binary binary, String contentType) {
    String bytes = ISO_8859_1.decode(binary.bytes().duplicate()).toString();
    List<Payload.Part> parts =
        Multipart.split(contentType, bytes).stream()
            .map(
                part ->
                    new Payload.Part(
                        Fields.decode(part.name()),
                        part.filename().map(Fields::decode),
                        part.type(),
                        Payload.of(bytes.substring(part.start(), part.end()).getBytes(ISO_8859_1))))
            .toList();
    return parts.isEmpty() ? binary : new Payload.Parts(parts);
  }
}
