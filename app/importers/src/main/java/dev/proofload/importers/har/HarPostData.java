package dev.proofload.importers.har;

import static dev.proofload.importers.har.HarEntry.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.http.message.MediaType;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A request's body. HAR has no standard encoding for binary request bodies, so each tool has its
 * own and seldom marks it. The encoding is identified by the length that was sent.
 *
 * @param type the request's Content-Type
 * @param length its Content-Length, or -1
 */
record HarPostData(JsonNode request, String type, long length) {
  private static final Pattern ENCODED = Pattern.compile("(?:[\\w.~*+-]|%\\p{XDigit}{2})*+");
  private static final Pattern TEXT_TYPE = Pattern.compile("text/.*|.*(json|xml|script)");
  private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x80-\\x9f]");

  Payload payload() {
    JsonNode data = request.path("postData");
    String text = text(data, "text");
    if (!text.isEmpty()) {
      return HarEntry.isBase64(data) ? fromBase64(text) : fromUnmarkedText(text);
    }
    List<JsonNode> params = data.path("params").valueStream().toList();
    return !params.isEmpty() && RecordedExchange.mediaType(type).startsWith("multipart/")
        ? multipart(params)
        : form(params);
  }

  /** Whether the archive holds only part of the body, or holds it in a form that lost bytes. */
  boolean isIncomplete(Payload body) {
    if (body instanceof Payload.Parts(var parts)) {
      return parts.stream()
          .anyMatch(
              part -> !part.filename().orElse("").isEmpty() && part.content().equals(Payload.NONE));
    }
    String text = text(request.path("postData"), "text");
    return length >= 0
        && !text.isEmpty()
        && (length > size(body) || (length < size(body) && text.contains("\ufffd")));
  }

  private static Payload fromBase64(String text) {
    return Payload.of(
        base64(text)
            .orElseThrow(() -> new BadInput("This entry's body is marked as base64, and is not.")));
  }

  private Payload fromUnmarkedText(String text) {
    // Firefox's bodySize counts characters, so it proves nothing about text that a person wrote.
    long sent = length < 0 && !CONTROL.matcher(text).find() && !isAscii(text) ? -1 : sentLength();
    Optional<byte[]> decoded = base64(text).filter(bytes -> bytes.length == sent);
    if (decoded.isPresent()) {
      return Payload.of(decoded.get());
    }
    // Without a length, the declared charset is the best guess.
    return Stream.of(new MediaType(type).charset(), ISO_8859_1)
        .filter(charset -> charset != null && charset.canEncode())
        .filter(charset -> charset.newEncoder().canEncode(text))
        .filter(charset -> sent < 0 ? declares(charset) : text.getBytes(charset).length == sent)
        .findFirst()
        .map(charset -> Payload.of(text.getBytes(charset)))
        .orElse(new Payload.Text(text));
  }

  private boolean declares(Charset charset) {
    return charset.equals(new MediaType(type).charset());
  }

  private long sentLength() {
    return length >= 0 ? length : request.path("bodySize").asLong(-1);
  }

  /**
   * Charles writes an uploaded file as unmarked base64, unless it considers the file to be text.
   */
  private Payload multipart(List<JsonNode> params) {
    Payload.Parts verbatim = parts(params, param -> false);
    Payload.Parts binary =
        parts(
            params,
            param -> !TEXT_TYPE.matcher(RecordedExchange.mediaType(typeOf(param))).matches());
    if (framedSize(verbatim) == sentLength()) {
      return verbatim;
    }
    Payload.Parts all = parts(params, param -> true);
    return framedSize(all) == sentLength() ? all : binary;
  }

  private static Payload.Parts parts(List<JsonNode> params, Predicate<JsonNode> encoded) {
    return new Payload.Parts(params.stream().map(p -> part(p, encoded.test(p))).toList());
  }

  private static Payload.Part part(JsonNode param, boolean encoded) {
    String value = text(param, "value");
    var filename = Optional.of(text(param, "fileName")).filter(name -> !name.isEmpty());
    Optional<byte[]> bytes =
        encoded && value.length() % 4 == 0 && (filename.isPresent() || !typeOf(param).isEmpty())
            ? base64(value)
            : Optional.empty();
    return new Payload.Part(
        text(param, "name"),
        filename,
        typeOf(param),
        HarEntry.isBase64(param)
            ? fromBase64(value)
            : bytes.map(Payload::of).orElse(new Payload.Text(value)));
  }

  private static String typeOf(JsonNode param) {
    return text(param, "contentType");
  }

  /** The length of the form as a browser sends it. */
  private long framedSize(Payload.Parts form) {
    String mark = "--" + Objects.toString(new MediaType(type).parameter("boundary"), "");
    long size = (long) mark.length() + "--\r\n".length();
    for (Payload.Part part : form.parts()) {
      String frame =
          "%s\r\nContent-Disposition: form-data; name=\"%s\"%s%s\r\n\r\n\r\n"
              .formatted(
                  mark,
                  part.name(),
                  part.filename().map(name -> "; filename=\"" + name + '"').orElse(""),
                  part.type().isEmpty() ? "" : "\r\nContent-Type: " + part.type());
      size += frame.getBytes(UTF_8).length + size(part.content());
    }
    return size;
  }

  /**
   * Some tools decode a form's fields and some do not. Percent escapes show that they are still
   * encoded.
   */
  private static Payload form(List<JsonNode> params) {
    List<String> texts = params.stream().map(p -> text(p, "name") + text(p, "value")).toList();
    boolean encoded =
        texts.stream().allMatch(ENCODED.asMatchPredicate())
            && texts.stream().anyMatch(t -> t.contains("%"));
    return new Payload.Text(
        params.stream()
            .map(p -> field(text(p, "name"), encoded) + "=" + field(text(p, "value"), encoded))
            .collect(Collectors.joining("&")));
  }

  private static String field(String text, boolean encoded) {
    return encoded ? text : URLEncoder.encode(text, UTF_8);
  }

  private static long size(Payload content) {
    return content instanceof Payload.Binary(var bytes)
        ? bytes.remaining()
        : ((Payload.Text) content).text().getBytes(UTF_8).length;
  }

  private static boolean isAscii(String text) {
    return text.chars().allMatch(c -> c < 128);
  }

  static Optional<byte[]> base64(String text) {
    try {
      return Optional.of(Base64.getDecoder().decode(text.replace("\n", "").replace("\r", "")));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
