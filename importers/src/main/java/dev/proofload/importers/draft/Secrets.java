package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.importers.traffic.Variables;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Puts a variable of the environment in the place of each secret that no reply supplies. */
final class Secrets {
  private static final Pattern ANALYTICS =
      Pattern.compile(
          "_ga.*|_gid|_gcl.*|_fb[pc]|__utm.*|_hj.*|_pk_.*|__stripe_mid|_cl[cs]k|Optanon.*");
  private static final Pattern LOGIN_COOKIE =
      Pattern.compile("(?i).*(sess|login|logged|remember|user|uid|identity).*");
  private static final Pattern NOTHING = Pattern.compile("(?i)\\s*|true|false|null|undefined");
  private static final int SHORTEST_ELSEWHERE = 4;
  private static final int MOST_SOUGHT_INSIDE = 200;

  /** What each variable is to hold, in words. */
  final Map<String, String> variables = new LinkedHashMap<>();

  private final Map<String, String> byValue = new HashMap<>();
  private final List<Call> steps;
  private final Set<String> passwords;
  private final Names names;

  Secrets(List<Call> steps, Set<String> passwords) {
    this.steps = steps;
    this.passwords = passwords;
    for (Call step : steps) {
      step.slots()
          .flatMap(slot -> Variables.MARK.matcher(slot.value).results())
          .forEach(mark -> variables.put(mark.group(1), "a variable of the command"));
    }
    names = new Names(variables.keySet());
    steps.forEach(step -> step.slots().forEach(slot -> hide(slot, step)));
    // A word such as "password" is a poor one, and is not a leak wherever else it stands.
    List<String> unusual =
        byValue.keySet().stream()
            .filter(value -> value.length() >= 8 && !value.matches("[A-Za-z]{0,15}"))
            .limit(MOST_SOUGHT_INSIDE)
            .toList();
    steps.forEach(step -> step.slots().forEach(slot -> hideCopies(slot, unusual)));
  }

  private void hide(Slot slot, Call step) {
    if (!slot.hole.isEmpty()
        || slot.kind == Kind.BETWEEN
        || Variables.MARK.matcher(slot.value).matches()) {
      return;
    } else if (!isSecret(slot) || NOTHING.matcher(slot.value).matches()) {
      slot.inner.forEach(inner -> hide(inner, step));
      return;
    }
    use(slot, byValue.computeIfAbsent(slot.value, value -> declare(slot, step)));
  }

  private boolean isSecret(Slot slot) {
    if (Words.isCredential(slot.value)
        || (slot.offer != null && Words.isSecret(slot.offer.name()))) {
      return true;
    }
    return switch (slot.kind) {
      case PATH ->
          Words.isRandom(slot.value)
              && (Words.isSecret(slot.name)
                  || slot.name.matches("(?i).*(reset|verify|confirm|invite|hooks?).*"));
      case COOKIE ->
          !ANALYTICS.matcher(slot.name).matches()
              && (Words.isSecret(slot.name)
                  || LOGIN_COOKIE.matcher(slot.name).matches()
                  || Slots.decode(slot.value).length() >= 16
                  || Words.isRandom(slot.value));
      default ->
          (Words.isSecret(slot.name) && !slot.name.equalsIgnoreCase("Idempotency-Key"))
              || passwords.contains(slot.name)
              || (slot.name.matches("value|new|old|current|number|code")
                  && (Words.isSecret(slot.parent) || slot.parent.equals("card")))
              || (slot.name.matches("code|ticket") && Words.isRandom(slot.value));
    };
  }

  private String declare(Slot slot, Call step) {
    // PWD is the shell's own.
    String word =
        Words.snake(slot.name)
            .replaceFirst("^(pwd?|pass|passwd)$", "password")
            .replaceFirst("^[\\d_]+", "");
    word = Words.isRandom(slot.name) ? "" : word;
    String wish =
        slot.kind == Kind.COOKIE
            ? "cookie_" + word
            : Words.isSecret(word) ? word : word + "_secret";
    String name = names.fresh(wish.replaceAll("^_|_$", "").toUpperCase(Locale.ROOT));
    String what =
        switch (slot.kind) {
          case PATH -> "the part of the path after";
          case QUERY -> "the parameter";
          case COOKIE -> "the cookie";
          case HEADER -> slot.name.equals("token") ? "the Authorization header's" : "the header";
          default -> step.login.contains(slot) ? "basic authentication's" : "the field";
        };
    variables.put(
        name,
        "%s %s, in request %s"
            .formatted(
                what,
                slot.name.isEmpty() ? "with no name" : "'" + Text.shorten(slot.name, 40) + "'",
                steps.indexOf(step) + 1));
    return name;
  }

  private void hideCopies(Slot slot, List<String> unusual) {
    if (!slot.hole.isEmpty()) {
      return;
    }
    String name = byValue.get(slot.value);
    boolean word =
        slot.kind == Kind.PATH || slot.kind == Kind.BETWEEN || slot.name.equals("grant_type");
    if (name != null
        && (word ? unusual.contains(slot.value) : slot.value.length() >= SHORTEST_ELSEWHERE)) {
      use(slot, name);
      return;
    }
    if (slot.inner.stream().noneMatch(Slot::varies)) {
      unusual.stream()
          .filter(slot.value::contains)
          .findFirst()
          .ifPresent(secret -> slot.inner = around(secret, slot.value));
    }
    slot.inner.forEach(inner -> hideCopies(inner, unusual));
  }

  private static List<Slot> around(String secret, String text) {
    List<Slot> slots = new ArrayList<>();
    for (String piece : text.split(Pattern.quote(secret), -1)) {
      slots.add(Slot.between(secret));
      slots.add(Slot.between(piece));
    }
    return slots.subList(1, slots.size());
  }

  private static void use(Slot slot, String variable) {
    slot.hole = "env." + variable + (slot.kind == Kind.NUMBER ? ":number" : "");
  }
}
