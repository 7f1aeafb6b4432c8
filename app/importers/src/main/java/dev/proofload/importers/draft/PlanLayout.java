package dev.proofload.importers.draft;

import dev.proofload.http.message.Origin;
import dev.proofload.http.message.WireRequest;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Lays steps out as a plan, with what they have in common at the top. */
final class PlanLayout {
  static final Duration MAX_THINK = Duration.ofMinutes(1);
  private static final Duration MIN_THINK = Duration.ofMillis(500);
  private static final List<String> METHODS =
      List.of("get", "post", "put", "patch", "delete", "head", "options");
  private static final int MAX_INLINE_QUERY = 70;
  private static final Pattern LONG_LINE = Pattern.compile("\\G(?=.{101})(.{20,100}) ");

  private final List<DraftRequest> steps;
  private final Origin base;
  private final Map<Origin, String> settings;
  private final Function<Payload, String> files;
  private final Map<String, String> sharedHeaders = new LinkedHashMap<>();
  private final boolean sharesLogin;

  /**
   * Works out what the steps share.
   *
   * @param files gives the path of a body that is not written into the plan
   */
  PlanLayout(
      List<DraftRequest> steps,
      Origin base,
      Map<Origin, String> settings,
      Function<Payload, String> files) {
    this.steps = steps;
    this.base = base;
    this.settings = settings;
    this.files = files;
    steps.getFirst().headers.keySet().forEach(this::shareHeader);
    sharesLogin =
        !steps.getFirst().login.isEmpty()
            && steps.stream()
                .allMatch(
                    step -> isBaseOrigin(step) && login(step).equals(login(steps.getFirst())));
  }

  String text(List<String> comments, Map<String, Object> options) {
    Map<String, Object> top = new LinkedHashMap<>();
    Map<String, Object> servers = new LinkedHashMap<>();
    settings.forEach((origin, name) -> servers.put(name, origin.toString()));
    top.put("settings", servers);
    top.put("base", "${base}");
    Map<String, Object> http = new LinkedHashMap<>(options);
    http.replaceAll((key, value) -> value instanceof Payload file ? files.apply(file) : value);
    putUnlessEmpty(top, "http", http);
    putUnlessEmpty(top, "auth", sharesLogin ? login(steps.getFirst()) : Map.of());
    Map<String, Object> headers = new LinkedHashMap<>();
    sharedHeaders.forEach((key, value) -> headers.put(header(steps.getFirst(), key).name(), value));
    putUnlessEmpty(top, "headers", headers);

    StringBuilder text = new StringBuilder();
    comments.forEach(
        line ->
            text.append("# ")
                .append(LONG_LINE.matcher(Text.plain(line)).replaceAll("$1\n#     "))
                .append('\n'));
    text.append('\n').append(YamlWriter.of(top)).append("\nsteps:");
    Instant idle = steps.getFirst().exchange.started();
    for (DraftRequest step : steps) {
      text.append('\n').append(think(Duration.between(idle, step.exchange.started())));
      idle = Collections.max(List.of(idle, step.last().exchange.ended()));
      text.append("  - ").append(YamlWriter.of(step(step)).replaceAll("\n(?=[^\n])", "\n    "));
    }
    return text.toString();
  }

  private static String think(Duration pause) {
    if (pause.compareTo(MIN_THINK) < 0) {
      return "";
    }
    long tenths = (Math.min(pause.toMillis(), MAX_THINK.toMillis()) + 50) / 100;
    return "  - think: %ss%s\n\n"
        .formatted(
            BigDecimal.valueOf(tenths, 1).stripTrailingZeros().toPlainString(),
            pause.compareTo(MAX_THINK) > 0 ? "  # The pause was " + pause.toSeconds() + "s." : "");
  }

  private Map<String, Object> step(DraftRequest call) {
    Map<String, Object> step = new LinkedHashMap<>();
    String query = call.url().query();
    boolean apart = query.length() > MAX_INLINE_QUERY && DraftBody.isMap(query, call.query);
    String url =
        (isBaseOrigin(call) ? "" : "${" + settings.get(call.url().origin()) + "}")
            + ValueSlot.asSent(call.path)
            + (query.isEmpty() || apart ? "" : "?" + ValueSlot.asSent(call.query));
    String method = call.method().toLowerCase(Locale.ROOT);
    step.putAll(
        METHODS.contains(method)
            ? YamlWriter.map(method, url)
            : YamlWriter.map("url", url, "method", call.method()));
    putUnlessEmpty(step, "query", apart ? DraftBody.map(call.query) : Map.of());
    putUnlessEmpty(step, "auth", sharesLogin ? Map.of() : login(call));
    Map<String, Object> body = call.body.toYaml(files);
    putUnlessEmpty(step, "headers", headers(call, body));
    step.putAll(body);
    // A redirect is not followed if it leaves the plan's servers or holds a value to save.
    if (call.last().redirect().isPresent()) {
      step.put("redirects", 0);
    }
    putUnlessEmpty(step, "expect", StepExpectations.expect(call));
    putUnlessEmpty(step, "save", StepExpectations.save(call, settings.keySet()));
    return step;
  }

  private Map<String, Object> headers(DraftRequest call, Map<String, Object> body) {
    Map<String, Object> headers = new LinkedHashMap<>();
    call.headers.forEach(
        (key, header) -> {
          String value = ValueSlot.asSent(header.value());
          boolean inherited =
              value.equals(sharedHeaders.get(key))
                  && (isBaseOrigin(call) || WireRequest.isNonSecretHeader(key));
          boolean implied =
              key.equals("content-type")
                  && ((body.containsKey("multipart") && value.startsWith("multipart/form-data"))
                      || (body.containsKey("json") && value.equals("application/json"))
                      || (body.containsKey("form") && value.equals(DraftBody.FORM)));
          if (!inherited && !implied) {
            headers.put(header.name(), value);
          }
        });
    return headers;
  }

  /** A header that every step sends goes to the top, with its commonest value. */
  private void shareHeader(String key) {
    if (key.equals("content-type")
        || !steps.stream().allMatch(step -> step.headers.containsKey(key))) {
      return;
    }
    Map<String, Integer> uses = new LinkedHashMap<>();
    for (DraftRequest step : steps) {
      List<ValueSlot> value = header(step, key).value();
      if (isBaseOrigin(step)
          && value.stream()
              .flatMap(ValueSlot::all)
              .allMatch(
                  slot -> slot.candidate == null && !slot.placeholder.startsWith("cookie."))) {
        uses.merge(ValueSlot.asSent(value), 1, Integer::sum);
      }
    }
    uses.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .filter(commonest -> commonest.getValue() > 1)
        .ifPresent(commonest -> sharedHeaders.put(key, commonest.getKey()));
  }

  private static Map<String, Object> login(DraftRequest call) {
    return call.login.isEmpty()
        ? Map.of()
        : Map.of(
            "basic",
            YamlWriter.map(
                "user",
                call.login.getFirst().decoded(),
                "password",
                call.login.getLast().decoded()));
  }

  private static DraftRequest.Header header(DraftRequest call, String key) {
    return Objects.requireNonNull(call.headers.get(key));
  }

  private boolean isBaseOrigin(DraftRequest call) {
    return call.url().origin().equals(base);
  }

  private static void putUnlessEmpty(
      Map<String, Object> owner, String key, Map<String, Object> map) {
    if (!map.isEmpty()) {
      owner.put(key, map);
    }
  }
}
