package dev.proofload.importers.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;

/** A request's body. */
public sealed interface Payload {
  Text NONE = new Text("");

  /** Text, which is sent in UTF-8. */
  record Text(String text) implements Payload {}

  /** Bytes that are not UTF-8. */
  record Binary(ByteBuffer bytes) implements Payload {}

  /** A file that the input names. An import never opens it. */
  record FileReference(String path) implements Payload {}

  /** A multipart form whose boundary is not known. */
  record Parts(List<Part> parts) implements Payload {}

  /** A field, or with a file name an upload. Its type may be empty. */
  record Part(String name, Optional<String> filename, String type, Payload content) {}

  static Payload of(byte[] bytes) {
    try {
      return new Text(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException notText) {
      return new Binary(ByteBuffer.wrap(bytes));
    }
  }
}
