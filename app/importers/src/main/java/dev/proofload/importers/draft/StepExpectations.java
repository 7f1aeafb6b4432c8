package dev.proofload.importers.draft;

import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.importers.draft.ValueSlot.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a step must expect: the final URL and the class of status that were recorded. */
final class StepExpectations {
  private StepExpectations() {}

  /** A step's {@code expect}, which is empty if no reply was recorded. */
  static Map<String, Object> expect(DraftRequest step) {
    DraftRequest last = step.last();
    int status = last.exchange.response().status();
    if (status == 0) {
      return Map.of();
    } else if (last.redirect().isPresent()) {
      return Map.of("status", "3xx");
    }
    // A 304 is a 200 without the conditional headers, and a 5xx is never expected.
    boolean exact = step.expectsError || (status / 100 == 3 && status != 304);
    return YamlWriter.map("status", exact ? status : "2xx", "url", path(step));
  }

  /**
   * A step's {@code save}. A redirect that is not followed must still lead where it did, and a save
   * is the only way to check a header against a pattern.
   */
  static Map<String, Object> save(DraftRequest step, Set<Origin> servers) {
    Map<String, Object> save = YamlWriter.map();
    save.putAll(step.saves);
    String location = step.exchange.response().header("Location");
    boolean checked =
        step.saves.values().stream()
            .anyMatch(
                source ->
                    source instanceof Map<?, ?> map
                        && map.containsKey("regex")
                        && "Location".equalsIgnoreCase(String.valueOf(map.get("header"))));
    step.last()
        .redirect()
        .filter(to -> !checked)
        .map(to -> servers.contains(to.origin()) ? pathPattern(location) : hostPattern(to))
        .ifPresent(
            pattern ->
                save.put(
                    "redirected_to",
                    YamlWriter.map("header", "Location", "regex", ValueSlot.literal(pattern))));
    return save;
  }

  private static String hostPattern(Url url) {
    return "^[^/]*//" + RegexCandidateFinder.escapeRegex(url.origin().authority());
  }

  private static String pathPattern(String location) {
    String path = location.replaceFirst("^(\\w+:)?//[^/?#]*", "").replaceFirst("[?#;].*", "");
    return List.of(path.split("/", -1)).stream()
            .map(
                segment ->
                    LinkValues.mayBeId(segment)
                        ? "[^/]+"
                        : RegexCandidateFinder.escapeRegex(segment))
            .collect(Collectors.joining("/"))
        + "(?:$|[?#;])";
  }

  private static String path(DraftRequest step) {
    return step.last().path.stream()
        .map(segment -> segment(segment, step))
        .collect(Collectors.joining());
  }

  /**
   * The expected form of a path segment. An id is known in advance only if the step itself sends
   * it; any other becomes a wildcard.
   */
  private static String segment(ValueSlot segment, DraftRequest step) {
    if (segment.kind == Kind.BETWEEN) {
      return segment.value;
    }
    for (ValueSlot sent : step.path) {
      boolean same = sent.name.equals(segment.name) && sent.value.equals(segment.value);
      if (sent.kind == Kind.PATH && same) {
        return sent.all().anyMatch(slot -> slot.placeholder.startsWith("cookie."))
            ? "*"
            : ValueSlot.asSent(List.of(sent));
      }
    }
    boolean varies =
        segment.candidate != null
            || segment.hasPlaceholder()
            || LinkValues.mayBeId(segment.value.replaceFirst(";.*", ""));
    return varies ? "*" : ValueSlot.asSent(List.of(segment)).replaceFirst("(?i);jsessionid=.*", "");
  }
}
