package dev.proofload.importers.draft;

import dev.proofload.importers.draft.ValueSlot.Kind;
import dev.proofload.importers.traffic.ShellVariables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Picks out a request's secrets: by their names, by their shapes, and by where they stand. A false
 * alarm costs the user a variable, and a miss costs a secret, so doubt counts against a value.
 */
final class SecretDetector {
  private static final Pattern EMPTY_VALUE = Pattern.compile("(?i)\\s*|true|false|null|undefined");
  private static final Pattern ANALYTICS =
      Pattern.compile(
          "_ga.*|_gid|_gcl.*|_fb[pc]|__utm.*|_hj.*|_pk_.*|__stripe_mid|_cl[cs]k|Optanon.*");
  private static final Pattern LOGIN_COOKIE =
      Pattern.compile("(?i).*(sess|login|logged|remember|user|uid|identity).*");
  private static final Pattern ONE_TIME_LINK =
      Pattern.compile("(?i).*(reset|verify|confirm|invite|hooks?).*");
  private static final Pattern GENERIC_FIELD = Pattern.compile("value|new|old|current|number|code");
  private static final Pattern LABEL = Pattern.compile("(?:.*_)?(?:name|key|field|id)");
  private static final Pattern LABELLED =
      Pattern.compile("(?:.*_)?(?:values?|val|param|parameter|property|field|entry)");
  private static final Pattern LOGIN =
      Pattern.compile("(?:.*_)?(?:(?:log|sign)_?(?:in|on)|auth|authenticate|credentials?)");
  private static final Pattern NON_SECRET_LOGIN_FIELD =
      Pattern.compile(
          ".*(?:user|mail|login|name|account|remember|locale|lang|redirect|next|return|url|submit|action|type|method|scope|provider|query|_id).*");

  private static final Pattern OAUTH_PATH =
      Pattern.compile("(?i).*(?:callback|oauth|oidc|openid|\\b(?:auth|sso|cb|token)\\b).*");
  private static final Pattern OAUTH_PARAMETER =
      Pattern.compile("grant_type|redirect_uri|code_verifier|session_state|iss|id_token");

  /** Names under which random text is public: of a trace, a digest, a build or a file. */
  private static final Pattern PUBLIC_NAME =
      Pattern.compile(
          "(?:.*_)?(?:trace\\w*|span|b3|baggage|hash|sha\\d*|md5|checksum|digest|commit|build|release|match|file\\w*|image|boundary|state|challenge|v|cb)");

  /** A key stays the same from request to request. What keeps changing is made up by a script. */
  private static final int MAX_KEYS_PER_NAME = 3;

  private final Set<String> passwords;
  private final Map<String, Set<String>> tokensByName = new HashMap<>();

  /** With the names of the fields that pages showed as passwords. */
  SecretDetector(List<DraftRequest> steps, Set<String> passwords) {
    this.passwords = passwords;
    steps.stream()
        .flatMap(DraftRequest::slots)
        .flatMap(ValueSlot::all)
        .filter(slot -> isLiteral(slot) && slot.kind != Kind.PATH && looksLikeAKey(slot))
        .forEach(
            slot ->
                tokensByName.computeIfAbsent(slot.name, name -> new HashSet<>()).add(slot.value));
  }

  /** In the order of the request. None is inside another. */
  List<ValueSlot> secretsIn(DraftRequest step) {
    List<ValueSlot> found = new ArrayList<>();
    collect(step.slots().toList(), step, found);
    Set<ValueSlot> inBody =
        new HashSet<>(step.body.slots.stream().flatMap(ValueSlot::all).toList());
    if (found.stream().filter(inBody::contains).allMatch(SecretDetector::isCsrfToken)) {
      // A login has a password, whatever it is called.
      boolean login = isLogin(ValueHeuristics.resourceName(step.url().path()));
      step.body.slots.stream()
          .filter(
              slot ->
                  isLiteral(slot)
                      && !slot.name.isEmpty()
                      && slot.kind != Kind.NUMBER
                      && (login || isLogin(slot.parent)))
          .filter(
              slot ->
                  !NON_SECRET_LOGIN_FIELD.matcher(ValueHeuristics.snakeCase(slot.name)).matches())
          .forEach(found::add);
    }
    return found;
  }

  private void collect(List<ValueSlot> slots, DraftRequest step, List<ValueSlot> found) {
    ValueSlot before = ValueSlot.separator("");
    boolean oauth = slots.stream().anyMatch(SecretDetector::isCode) && isOAuth(slots, step);
    for (ValueSlot slot : slots) {
      if (isLiteral(slot)
          && (isSecret(slot)
              || labels(before, slot)
              || isKey(slot, step)
              || (oauth && isCode(slot)))) {
        found.add(slot);
      } else if (slot.placeholder.isEmpty()) {
        collect(slot.inner, step, found);
      }
      before = slot.kind == Kind.BETWEEN ? before : slot;
    }
  }

  /** Whether it has a value that would be written as it is. */
  private static boolean isLiteral(ValueSlot slot) {
    return slot.placeholder.isEmpty()
        && slot.kind != Kind.BETWEEN
        && !ShellVariables.MARK.matcher(slot.value).matches()
        && !EMPTY_VALUE.matcher(slot.value).matches();
  }

  private boolean isSecret(ValueSlot slot) {
    if (ValueHeuristics.isCredential(slot.value)
        || (slot.candidate != null && ValueHeuristics.isSecret(slot.candidate.name()))) {
      return true;
    }
    return switch (slot.kind) {
      case PATH ->
          ValueHeuristics.isRandom(slot.value)
              && (ValueHeuristics.isSecret(slot.name)
                  || ONE_TIME_LINK.matcher(slot.name).matches());
      case COOKIE ->
          !ANALYTICS.matcher(slot.name).matches()
              && (ValueHeuristics.isSecret(slot.name)
                  || LOGIN_COOKIE.matcher(slot.name).matches()
                  || SlotParser.decode(slot.value).length() >= 16
                  || ValueHeuristics.isRandom(slot.value));
      default ->
          (ValueHeuristics.isSecret(slot.name) && !slot.name.equalsIgnoreCase("Idempotency-Key"))
              || passwords.contains(slot.name)
              || (GENERIC_FIELD.matcher(slot.name).matches()
                  && (ValueHeuristics.isSecret(slot.parent) || slot.parent.equals("card")))
              || (isCode(slot) && ValueHeuristics.isRandom(slot.value))
              || (slot.name.equals("ticket")
                  && (ValueHeuristics.isRandom(slot.value) || slot.value.startsWith("ST-")));
    };
  }

  private static boolean isCode(ValueSlot slot) {
    return slot.name.equals("code") && slot.kind != Kind.PATH;
  }

  /** Whether a code among these is an authorization code, and not a country's or a coupon's. */
  private static boolean isOAuth(List<ValueSlot> slots, DraftRequest step) {
    return OAUTH_PATH.matcher(step.url().path()).matches()
        || slots.stream()
            .anyMatch(
                slot ->
                    OAUTH_PARAMETER.matcher(ValueHeuristics.snakeCase(slot.name)).matches()
                        || (slot.name.equals("state")
                            && (slot.kind == Kind.QUERY || ValueHeuristics.isRandom(slot.value))));
  }

  /** As in <code>{"name": "password", "value": "…"}</code>. */
  private static boolean labels(ValueSlot label, ValueSlot slot) {
    return LABELLED.matcher(ValueHeuristics.snakeCase(slot.name)).matches()
        && LABEL.matcher(ValueHeuristics.snakeCase(label.name)).matches()
        && !label.value.contains(" ")
        && ValueHeuristics.isSecret(label.value);
  }

  /** Random text that no reply explains, and whose name does not either. */
  private boolean isKey(ValueSlot slot, DraftRequest step) {
    if (slot.candidate != null) {
      return false;
    } else if (slot.kind == Kind.PATH) {
      return ValueHeuristics.isToken(slot.value)
          && ValueHeuristics.hasBothCases(slot.value)
          && !slot.value.contains(".")
          && !RequestSelection.isAsset(step.exchange);
    }
    Set<String> tokens = tokensByName.getOrDefault(slot.name, Set.of());
    return tokens.contains(slot.value) && tokens.size() <= MAX_KEYS_PER_NAME;
  }

  private static boolean looksLikeAKey(ValueSlot slot) {
    return slot.kind != Kind.COOKIE
        && (slot.kind == Kind.QUERY || !slot.name.isEmpty())
        && (ValueHeuristics.isToken(slot.value)
            || (slot.kind == Kind.HEADER && ValueHeuristics.isUuid(slot.value)))
        && !ValueHeuristics.isId(slot.name)
        && !ValueHeuristics.isCounter(slot.name)
        && !PUBLIC_NAME.matcher(ValueHeuristics.snakeCase(slot.name)).matches();
  }

  private static boolean isCsrfToken(ValueSlot slot) {
    return ValueHeuristics.snakeCase(slot.name).matches(".*(?:[cx]srf|token).*");
  }

  private static boolean isLogin(String name) {
    return LOGIN.matcher(ValueHeuristics.snakeCase(name)).matches();
  }
}
