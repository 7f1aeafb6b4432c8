package dev.proofload.importers.curl;

import static dev.proofload.http.message.HeaderFields.decode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.importers.curl.CurlOptions.Option;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.importers.traffic.ShellVariables;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The body that curl builds from its data and form options. */
final class CurlBody {
  private static final Pattern WORD =
      Pattern.compile("\\s*(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"[^;]*|([^;]*))", Pattern.DOTALL);
  private static final Pattern ATTRIBUTE =
      Pattern.compile(";\\s*(?:(type|filename|headers|encoder)=)?");

  /** The only types that curl takes from a file's name. */
  private static final Map<String, String> TYPES =
      Map.of(
          "gif", "image/gif",
          "jpg", "image/jpeg",
          "jpeg", "image/jpeg",
          "png", "image/png",
          "svg", "image/svg+xml",
          "txt", "text/plain",
          "htm", "text/html",
          "html", "text/html",
          "pdf", "application/pdf",
          "xml", "application/xml");

  private final Recording recording;
  private final StringBuilder bytes = new StringBuilder();
  private final List<Payload.Part> parts = new ArrayList<>();
  private final List<Payload.FileReference> files = new ArrayList<>();
  private int pieces;
  private boolean json;

  CurlBody(Recording recording) {
    this.recording = recording;
  }

  void apply(Option option) {
    String value = option.bytes();
    switch (option.name()) {
      case "form", "form-string" -> part(decode(value), option.name().equals("form"));
      case "data-urlencode" -> append("&", urlEncoded(value));
      case "data-raw" -> append("&", value);
      default -> {
        json |= option.name().equals("json");
        if (!value.startsWith("@")) {
          append(option.name().equals("json") ? "" : "&", value);
          return;
        }
        files.add(file(decode(value.substring(1))));
        if (option.name().matches("data|data-ascii")) {
          recording.note(
              "curl's -d @FILE drops the file's line breaks. The plan sends the file as it is.");
        }
      }
    }
  }

  boolean isGiven() {
    return pieces + files.size() + parts.size() > 0;
  }

  Payload body() {
    if (!parts.isEmpty() && pieces + files.size() > 0) {
      throw new BadInput("curl does not send both -d and -F. Keep one of them.");
    } else if (!files.isEmpty() && pieces + files.size() > 1) {
      throw unreadFileError("part of the data");
    }
    return !parts.isEmpty()
        ? new Payload.Parts(parts)
        : files.isEmpty() ? Payload.of(bytes.toString().getBytes(ISO_8859_1)) : files.getFirst();
  }

  Map<String, String> headers() {
    if (json) {
      return Map.of("Content-Type", "application/json", "Accept", "application/json");
    }
    return isGiven() && parts.isEmpty()
        ? Map.of("Content-Type", "application/x-www-form-urlencoded")
        : Map.of();
  }

  /** The forms of {@code --data-urlencode}: content, =content and name=content. */
  static String urlEncoded(String bytes) {
    int equals = bytes.indexOf('=');
    if (equals < 0 && bytes.contains("@")) {
      throw unreadFileError("a value");
    }
    String content = URLEncoder.encode(bytes.substring(equals + 1), ISO_8859_1);
    return bytes.substring(0, equals > 0 ? equals + 1 : 0)
        + content.replace("*", "%2A").replace("%7E", "~");
  }

  static Payload.FileReference file(String path) {
    if (path.isEmpty()
        || path.equals("-")
        || path.equals(".")
        || ShellVariables.MARK.matcher(path).find()) {
      throw new BadInput(
          "The data comes from standard input, or from a file that a variable names. Give a file's path.");
    }
    return new Payload.FileReference(path);
  }

  static String baseName(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  static BadInput unreadFileError(String what) {
    return new BadInput(
        "The command takes %s from a file, and an import reads no other file. Put the text in the command."
            .formatted(what));
  }

  private void append(String separator, String piece) {
    bytes.append(bytes.isEmpty() ? "" : separator).append(piece);
    pieces++;
  }

  private void part(String written, boolean parsed) {
    String[] halves = written.split("=", 2);
    if (halves.length < 2) {
      throw new BadInput("-F needs NAME=VALUE.");
    } else if (!parsed) {
      parts.add(new Payload.Part(halves[0], Optional.empty(), "", new Payload.Text(halves[1])));
      return;
    } else if (halves[1].startsWith("<")) {
      throw unreadFileError("a field");
    }
    boolean upload = halves[1].startsWith("@");
    Map<String, String> said = attributes(halves[1].substring(upload ? 1 : 0));
    String content = said.getOrDefault("", "");
    if (said.containsKey("headers") || said.containsKey("encoder")) {
      throw new BadInput("A plan's part cannot have headers= or an encoder=. Take that out of -F.");
    }
    Optional<String> filename =
        Optional.ofNullable(said.getOrDefault("filename", upload ? baseName(content) : null));
    String guessed =
        filename
            .flatMap(CurlBody::type)
            .or(() -> upload ? type(content) : Optional.empty())
            .orElse(upload ? "application/octet-stream" : "");
    parts.add(
        new Payload.Part(
            halves[0],
            filename,
            said.getOrDefault("type", guessed),
            upload ? file(content) : new Payload.Text(content)));
  }

  private static Optional<String> type(String filename) {
    int dot = filename.lastIndexOf('.');
    return Optional.ofNullable(
        dot < 0 ? null : TYPES.get(filename.substring(dot + 1).toLowerCase(Locale.ROOT)));
  }

  /** Splits {@code content;type=…;filename=…}. The content's key is empty. */
  private static Map<String, String> attributes(String text) {
    Map<String, String> found = new HashMap<>();
    Matcher word = WORD.matcher(text);
    Matcher attribute = ATTRIBUTE.matcher(text);
    String key = "";
    boolean continued = false;
    for (int at = 0; word.region(at, text.length()).lookingAt(); at = attribute.end()) {
      String value =
          word.group(1) == null
              ? word.group(2).strip()
              : word.group(1).replaceAll("\\\\([\"\\\\])", "$1");
      if (!continued) {
        found.put(key, value);
      } else if (key.equals("type")) {
        found.merge(key, value, (type, parameter) -> type + ";" + parameter);
      }
      if (!attribute.region(word.end(), text.length()).lookingAt()) {
        break;
      }
      continued = attribute.group(1) == null;
      key = continued ? key : attribute.group(1);
    }
    return found;
  }
}
