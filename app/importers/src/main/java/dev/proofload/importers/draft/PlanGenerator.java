package dev.proofload.importers.draft;

import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Generates a plan from a recording of any source. */
public final class PlanGenerator {
  private static final List<String> RESERVED_NAMES =
      List.of("base", "env", "random", "cookie", "uuid", "unique", "redirected_to");

  private final Recording recording;
  private final int requests;
  private final int followed;
  private final RequestSelection selection;
  private final Map<Origin, String> settings = new LinkedHashMap<>();
  private final Map<String, Object> options;
  private final List<DraftRequest> steps;
  private final List<String> saved;
  private final Map<String, String> variables;

  public PlanGenerator(Recording recording, RequestFilter filter) {
    this.recording = recording;
    List<RecordedExchange> all = recording.exchanges();
    requests = all.size();
    selection = new RequestSelection(recording, all, filter);
    UniqueNames names = new UniqueNames(RESERVED_NAMES);
    settings.put(selection.base, "base");
    selection.kept.forEach(
        one ->
            settings.computeIfAbsent(
                one.request().url().origin(), origin -> names.claim(label(origin))));
    List<DraftRequest> calls =
        RedirectChains.of(
            RecordedClientErrors.withoutRetried(selection.kept, recording),
            recording.captured(),
            settings);
    Correlation correlation = new Correlation(calls, names);
    saved = correlation.saved();
    steps = calls.stream().filter(call -> call.previous == null).toList();
    followed = calls.size() - steps.size();
    variables = new SecretReplacer(steps, correlation.passwords).variables;
    options = new LinkedHashMap<>(recording.options());
    if (selection.kept.stream().anyMatch(one -> !one.response().header("Set-Cookie").isEmpty())) {
      options.put("new_cookies_per_iteration", true);
    }
    RecordedClientErrors.markExpected(steps, recording);
    noteDifferences();
  }

  /**
   * Checks that the plan loads and then writes it, with its bodies' files beside it. It overwrites
   * nothing, and returns what a user should know.
   */
  public List<String> write(Path file) {
    PlanOutput output = new PlanOutput(file);
    String text = text(output::path, options);
    output.check(output.namesFiles() ? text(output::stubPath, Map.of()) : text, variables.keySet());
    output.write(text);
    List<String> lines = new ArrayList<>(summary());
    lines.addAll(output.notes());
    return lines.stream().map(Text::plain).toList();
  }

  /** The environment variables that the plan needs. */
  public Set<String> variables() {
    return variables.keySet();
  }

  private String text(Function<Payload, String> files, Map<String, Object> fileOptions) {
    Map<String, Object> http = new LinkedHashMap<>(options);
    http.entrySet()
        .removeIf(
            option ->
                option.getValue() instanceof Payload && !fileOptions.containsKey(option.getKey()));
    return new PlanLayout(steps, selection.base, settings, files).text(summary(), http);
  }

  private List<String> summary() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s from %s in %s%s."
            .formatted(
                Numbers.count(steps.size(), "step"),
                Numbers.count(requests, "request"),
                recording.source().replaceFirst(".*[/\\\\]", ""),
                followed == 0 ? "" : ", following " + Numbers.count(followed, "redirect")));
    lines.add(
        "The base is %s; --set base=URL points the plan elsewhere.".formatted(selection.base));
    settings.forEach(
        (origin, name) -> {
          if (!origin.equals(selection.base)) {
            lines.add(
                "It also loads %s. With another base, also give --set %s=URL."
                    .formatted(origin, name));
          }
        });
    if (!saved.isEmpty()) {
      lines.add("Saved from replies and reused: " + Text.list(saved) + ".");
    }
    section(
        lines,
        "Set these in the environment:",
        variables.entrySet().stream().map(one -> one.getKey() + ": " + one.getValue()).toList());
    section(lines, "Left out:", selection.exclusionLines());
    lines.addAll(recording.notes());
    return lines;
  }

  private static void section(List<String> lines, String title, List<String> items) {
    if (!items.isEmpty()) {
      lines.add(title);
      items.forEach(item -> lines.add("  " + item));
    }
  }

  private void noteDifferences() {
    if (steps.stream().anyMatch(step -> step.wasConditional)) {
      recording.note(
          "If-None-Match and If-Modified-Since are left out, so the server sends whole replies, not 304.");
    }
    List<String> unseen =
        IntStream.range(0, steps.size() - 1)
            .filter(i -> steps.get(i).lacksReply())
            .mapToObj(i -> "request " + (i + 1))
            .toList();
    if (!unseen.isEmpty()) {
      recording.note(
          "The recording lacks the reply to %s, so later steps may send its ids as they were recorded. Check them."
              .formatted(Text.list(unseen)));
    }
    long failed =
        steps.stream().filter(step -> step.last().exchange.response().status() >= 500).count();
    if (failed > 0) {
      recording.note(
          Numbers.count(failed, "step")
              + " got a server's error when recorded. In a run, that is a failure.");
    }
  }

  /** As in {@code api}, for api.example.com. */
  private static String label(Origin origin) {
    String first = ValueHeuristics.snakeCase(origin.host().replaceFirst("\\..*", ""));
    return first.matches("[a-z].*")
            && !first.equals("localhost")
            && !ValueHeuristics.isSecret(first)
        ? first
        : "host_" + origin.port();
  }
}
