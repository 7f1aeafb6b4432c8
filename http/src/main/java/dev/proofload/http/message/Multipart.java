package dev.proofload.http.message;

import dev.proofload.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Builds {@code multipart/form-data} as browsers do, without copying the files in it. */
public final class Multipart {
  private final String boundary =
      "proofload" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final List<ByteBuffer> pieces = new ArrayList<>();

  public void add(String name, @Nullable String filename, @Nullable String type, Body content) {
    if (type != null && type.chars().anyMatch(Character::isISOControl)) {
      throw new Failure("bad header", "The type of a part holds a line break");
    }
    String head =
        ("--" + boundary + "\r\nContent-Disposition: form-data; name=" + quoted(name))
            + (filename == null ? "" : "; filename=" + quoted(filename))
            + (type == null ? "" : "\r\nContent-Type: " + type);
    pieces.addAll(Body.of(head + "\r\n\r\n").pieces());
    pieces.addAll(content.pieces());
    pieces.addAll(Body.of("\r\n").pieces());
  }

  public String contentType() {
    return "multipart/form-data; boundary=" + boundary;
  }

  public Body body() {
    List<ByteBuffer> all = new ArrayList<>(pieces);
    all.addAll(Body.of("--" + boundary + "--\r\n").pieces());
    return new Body(all);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
  }
}
