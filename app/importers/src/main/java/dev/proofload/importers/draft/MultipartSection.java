package dev.proofload.importers.draft;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where one part's content lies in a multipart body. */
record MultipartSection(String name, Optional<String> filename, String type, int start, int end) {
  private static final Pattern BOUNDARY = parameter("boundary");
  private static final Pattern NAME = parameter("name");
  private static final Pattern FILENAME = parameter("filename");
  private static final Pattern TYPE = Pattern.compile("(?im)^content-type:[ \\t]*(.*)()");
  private static final Pattern BLANK_LINE = Pattern.compile("\r?\n\r?\n");

  /** The parts, or none if the body is not multipart. */
  static List<MultipartSection> split(String contentType, String body) {
    List<MultipartSection> parts = new ArrayList<>();
    String mark = "--" + find(BOUNDARY, contentType).orElse("");
    int at = mark.length() > 2 ? body.indexOf(mark) : -1;
    for (int next; at >= 0 && (next = body.indexOf("\n" + mark, at)) >= 0; at = next + 1) {
      Matcher blank = BLANK_LINE.matcher(body).region(at, next + 1);
      if (blank.find()) {
        String head = body.substring(at, blank.start());
        int end = Math.max(blank.end(), body.charAt(next - 1) == '\r' ? next - 1 : next);
        parts.add(
            new MultipartSection(
                find(NAME, head).orElse(""),
                find(FILENAME, head),
                find(TYPE, head).orElse(""),
                blank.end(),
                end));
      }
    }
    return parts;
  }

  private static Optional<String> find(Pattern pattern, String text) {
    Matcher match = pattern.matcher(text);
    return match.find()
        ? Optional.of(match.group(match.group(1) == null ? 2 : 1))
        : Optional.empty();
  }

  private static Pattern parameter(String name) {
    return Pattern.compile("(?i);\\s*" + name + "=(?:\"([^\"]*)\"|([^;\\s]+))");
  }
}
