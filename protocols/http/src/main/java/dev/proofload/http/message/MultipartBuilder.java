package dev.proofload.http.message;

import dev.proofload.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Builds a multipart body as browsers and curl do, without copying the files in it. */
public final class MultipartBuilder {
  private static final String FORM = "multipart/form-data";

  /** The head is what follows the kind of disposition, up to the content. */
  private record Part(String head, RequestBody content) {}

  private final String boundary =
      "proofload" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final List<Part> parts = new ArrayList<>();

  public void add(
      String name, @Nullable String filename, @Nullable String type, RequestBody content) {
    if (type != null && type.chars().anyMatch(Character::isISOControl)) {
      throw new Failure("bad header", "The type of a part holds a line break");
    }
    String head =
        ("; name=" + quoted(name))
            + (filename == null ? "" : "; filename=" + quoted(filename))
            + (type == null ? "" : "\r\nContent-Type: " + type);
    parts.add(new Part(head + "\r\n\r\n", content));
  }

  /** The user's type if it is a multipart one, or else a form's, with a boundary. */
  public MediaType type(MediaType given) {
    MediaType type = given.essence().startsWith("multipart/") ? given : new MediaType(FORM);
    return type.parameter("boundary") != null
        ? type
        : new MediaType(type.text() + "; boundary=" + boundary);
  }

  /** The body for a type that {@link #type} gave. */
  public RequestBody body(MediaType type) {
    String delimiter = "--" + Objects.requireNonNull(type.parameter("boundary"));
    String disposition = type.essence().equals(FORM) ? "form-data" : "attachment";
    List<ByteBuffer> pieces = new ArrayList<>();
    for (Part part : parts) {
      pieces.addAll(
          RequestBody.of(delimiter + "\r\nContent-Disposition: " + disposition + part.head)
              .buffers());
      pieces.addAll(part.content.buffers());
      pieces.addAll(RequestBody.of("\r\n").buffers());
    }
    pieces.addAll(RequestBody.of(delimiter + "--\r\n").buffers());
    return new RequestBody(pieces);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
  }
}
