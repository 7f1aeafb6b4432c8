package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;
import dev.proofload.importers.traffic.ShellVariables;
import dev.proofload.secrets.SubstringFinder;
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
final class SecretReplacer {
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z]{0,15}");
  private static final Pattern LETTERS_AND_MORE =
      Pattern.compile("(?s)(?=.*\\p{L})(?=.*\\P{L}).{6,}");
  private static final Pattern USER =
      Pattern.compile("(?:.*_)?(?:user(?:_?name|_?id)?|log_?in|e?mail|account|client_id)");
  private static final Pattern REPEAT =
      Pattern.compile(".*(?:confirm|repeat|again|retype|verif).*|old|new|current");
  private static final int MIN_COPY_LENGTH = 4;

  /** What each variable is to hold, in words. */
  final Map<String, String> variables = new LinkedHashMap<>();

  /** A secret, and the one name under which it is that secret; empty for any name. */
  private record Key(String name, String value) {}

  private final Map<Key, String> declared = new HashMap<>();
  private final Set<String> userNames;
  private final UniqueNames names;
  private final Set<String> distinctiveSecrets;
  private final SubstringFinder finder;

  SecretReplacer(List<DraftRequest> steps, Set<String> passwords) {

    for (DraftRequest step : steps) {
      step.slots()
          .flatMap(slot -> ShellVariables.MARK.matcher(slot.value).results())
          .forEach(mark -> variables.put(mark.group(1), "a variable of the command"));
    }
    names = new UniqueNames(variables.keySet());
    userNames =
        steps.stream()
            .flatMap(DraftRequest::slots)
            .flatMap(ValueSlot::all)
            .filter(
                slot ->
                    slot.kind != Kind.PATH
                        && USER.matcher(ValueHeuristics.snakeCase(slot.name)).matches())
            .map(slot -> slot.value)
            .filter(
                value -> !ValueHeuristics.isRandom(value) && !ValueHeuristics.isCredential(value))
            .collect(Collectors.toSet());
    SecretDetector detector = new SecretDetector(steps, passwords);
    for (int i = 0; i < steps.size(); i++) {
      DraftRequest step = steps.get(i);
      int number = i + 1;
      for (ValueSlot slot : detector.secretsIn(step)) {
        use(slot, declared.computeIfAbsent(key(slot), key -> declare(slot, step, number)));
      }
    }
    distinctiveSecrets =
        declared.keySet().stream()
            .map(Key::value)
            .filter(value -> value.length() >= 8 && isDistinctive(value))
            .collect(Collectors.toSet());
    finder = new SubstringFinder(distinctiveSecrets);
    steps.forEach(step -> step.slots().forEach(this::replaceCopies));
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

  private Key key(ValueSlot slot) {
    boolean anyName =
        isDistinctive(slot.value)
            || ValueHeuristics.isSecret(slot.name)
            || REPEAT.matcher(ValueHeuristics.snakeCase(slot.name)).matches();
    return new Key(anyName ? "" : slot.name, slot.value);
  }

  private String declare(ValueSlot slot, DraftRequest step, int number) {
    // PWD is the shell's own.
    String word =
        ValueHeuristics.snakeCase(slot.name)
            .replaceFirst("^(pwd?|pass|passwd)$", "password")
            .replaceFirst("^[\\d_]+", "");
    word = ValueHeuristics.isRandom(slot.name) ? "" : word;
    String preferred =
        slot.kind == Kind.COOKIE
            ? "cookie_" + word
            : ValueHeuristics.isSecret(word) ? word : word + "_secret";
    String name = names.claim(preferred.replaceAll("^_|_$", "").toUpperCase(Locale.ROOT));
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

  private void replaceCopies(ValueSlot slot) {
    if (!slot.placeholder.isEmpty()) {
      return;
    }
    String name = declared.get(key(slot));
    boolean word =
        slot.kind == Kind.PATH || slot.kind == Kind.BETWEEN || slot.name.equals("grant_type");
    if (name != null
        && (word
            ? distinctiveSecrets.contains(slot.value)
            : slot.value.length() >= MIN_COPY_LENGTH)) {
      use(slot, name);
      return;
    }
    if (slot.inner.stream().noneMatch(ValueSlot::hasPlaceholder)) {
      finder.in(slot.value).stream()
          .findFirst()
          .ifPresent(secret -> slot.inner = around(secret, slot.value));
    }
    slot.inner.forEach(this::replaceCopies);
  }

  private static List<ValueSlot> around(String secret, String text) {
    List<ValueSlot> slots = new ArrayList<>();
    int done = 0;
    for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, done)) {
      slots.add(ValueSlot.separator(text.substring(done, at)));
      slots.add(ValueSlot.separator(secret));
      done = at + secret.length();
    }
    slots.add(ValueSlot.separator(text.substring(done)));
    return slots;
  }

  private static void use(ValueSlot slot, String variable) {
    slot.placeholder = "env." + variable + (slot.kind == Kind.NUMBER ? ":number" : "");
  }
}
