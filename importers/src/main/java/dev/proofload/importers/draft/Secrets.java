package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.importers.traffic.Variables;
import dev.proofload.text.Needles;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts a variable of the environment in the place of each secret that no reply supplies. */
final class Secrets {
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z]{0,15}");
  private static final Pattern LETTERS_AND_MORE =
      Pattern.compile("(?s)(?=.*\\p{L})(?=.*\\P{L}).{6,}");
  private static final Pattern USER =
      Pattern.compile("(?:.*_)?(?:user(?:_?name|_?id)?|log_?in|e?mail|account|client_id)");
  private static final Pattern REPEAT =
      Pattern.compile(".*(?:confirm|repeat|again|retype|verif).*|old|new|current");
  private static final int SHORTEST_ELSEWHERE = 4;

  /** What each variable is to hold, in words. */
  final Map<String, String> variables = new LinkedHashMap<>();

  /** A secret, and the one name under which it is that secret; empty for any name. */
  private record Key(String name, String value) {}

  private final Map<Key, String> declared = new HashMap<>();
  private final Set<String> userNames;
  private final Names names;
  private final Set<String> unusual;
  private final Needles needles;

  Secrets(List<Call> steps, Set<String> passwords) {

    for (Call step : steps) {
      step.slots()
          .flatMap(slot -> Variables.MARK.matcher(slot.value).results())
          .forEach(mark -> variables.put(mark.group(1), "a variable of the command"));
    }
    names = new Names(variables.keySet());
    userNames =
        steps.stream()
            .flatMap(Call::slots)
            .flatMap(Slot::all)
            .filter(
                slot -> slot.kind != Kind.PATH && USER.matcher(Words.snake(slot.name)).matches())
            .map(slot -> slot.value)
            .filter(value -> !Words.isRandom(value) && !Words.isCredential(value))
            .collect(Collectors.toSet());
    Suspects suspects = new Suspects(steps, passwords);
    for (int i = 0; i < steps.size(); i++) {
      Call step = steps.get(i);
      int number = i + 1;
      for (Slot slot : suspects.in(step)) {
        use(slot, declared.computeIfAbsent(key(slot), key -> declare(slot, step, number)));
      }
    }
    unusual =
        declared.keySet().stream()
            .map(Key::value)
            .filter(value -> value.length() >= 8 && isDistinctive(value))
            .collect(Collectors.toSet());
    needles = new Needles(unusual);
    steps.forEach(step -> step.slots().forEach(this::hideCopies));
  }

  /**
   * Whether it is the same secret wherever it stands. A word such as "admin", a short number or a
   * user's name is a poor password, and elsewhere means something else.
   */
  private boolean isDistinctive(String value) {
    return !userNames.contains(value)
        && (value.length() >= 8
            ? !PLAIN_WORD.matcher(value).matches()
            : LETTERS_AND_MORE.matcher(value).matches());
  }

  private Key key(Slot slot) {
    boolean anyName =
        isDistinctive(slot.value)
            || Words.isSecret(slot.name)
            || REPEAT.matcher(Words.snake(slot.name)).matches();
    return new Key(anyName ? "" : slot.name, slot.value);
  }

  private String declare(Slot slot, Call step, int number) {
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
                number));
    return name;
  }

  private void hideCopies(Slot slot) {
    if (!slot.hole.isEmpty()) {
      return;
    }
    String name = declared.get(key(slot));
    boolean word =
        slot.kind == Kind.PATH || slot.kind == Kind.BETWEEN || slot.name.equals("grant_type");
    if (name != null
        && (word ? unusual.contains(slot.value) : slot.value.length() >= SHORTEST_ELSEWHERE)) {
      use(slot, name);
      return;
    }
    if (slot.inner.stream().noneMatch(Slot::varies)) {
      needles.in(slot.value).stream()
          .findFirst()
          .ifPresent(secret -> slot.inner = around(secret, slot.value));
    }
    slot.inner.forEach(this::hideCopies);
  }

  private static List<Slot> around(String secret, String text) {
    List<Slot> slots = new ArrayList<>();
    int done = 0;
    for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, done)) {
      slots.add(Slot.between(text.substring(done, at)));
      slots.add(Slot.between(secret));
      done = at + secret.length();
    }
    slots.add(Slot.between(text.substring(done)));
    return slots;
  }

  private static void use(Slot slot, String variable) {
    slot.hole = "env." + variable + (slot.kind == Kind.NUMBER ? ":number" : "");
  }
}
