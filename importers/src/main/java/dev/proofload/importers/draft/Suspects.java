package dev.proofload.importers.draft;

import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.importers.traffic.Variables;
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
final class Suspects {
  private static final Pattern NOTHING = Pattern.compile("(?i)\\s*|true|false|null|undefined");
  private static final Pattern ANALYTICS =
      Pattern.compile(
          "_ga.*|_gid|_gcl.*|_fb[pc]|__utm.*|_hj.*|_pk_.*|__stripe_mid|_cl[cs]k|Optanon.*");
  private static final Pattern LOGIN_COOKIE =
      Pattern.compile("(?i).*(sess|login|logged|remember|user|uid|identity).*");
  private static final Pattern ONE_TIME_LINK =
      Pattern.compile("(?i).*(reset|verify|confirm|invite|hooks?).*");
  private static final Pattern PART_OF_ITS_OWNER =
      Pattern.compile("value|new|old|current|number|code");
  private static final Pattern LABEL = Pattern.compile("(?:.*_)?(?:name|key|field|id)");
  private static final Pattern LABELLED =
      Pattern.compile("(?:.*_)?(?:values?|val|param|parameter|property|field|entry)");
  private static final Pattern LOGIN =
      Pattern.compile("(?:.*_)?(?:(?:log|sign)_?(?:in|on)|auth|authenticate|credentials?)");
  private static final Pattern BESIDE_A_PASSWORD =
      Pattern.compile(
          ".*(?:user|mail|login|name|account|remember|locale|lang|redirect|next|return|url|submit|action|type|method|scope|provider|query|_id).*");

  private static final Pattern OAUTH_PATH =
      Pattern.compile("(?i).*(?:callback|oauth|oidc|openid|\\b(?:auth|sso|cb|token)\\b).*");
  private static final Pattern OAUTH_PARAMETER =
      Pattern.compile("grant_type|redirect_uri|code_verifier|session_state|iss|id_token");

  /** Names under which random text is public: of a trace, a digest, a build or a file. */
  private static final Pattern PUBLIC =
      Pattern.compile(
          "(?:.*_)?(?:trace\\w*|span|b3|baggage|hash|sha\\d*|md5|checksum|digest|commit|build|release|match|file\\w*|image|boundary|state|challenge|v|cb)");

  /** A key stays the same from request to request. What keeps changing is made up by a script. */
  private static final int MOST_KEYS_OF_A_NAME = 3;

  private final Set<String> passwords;
  private final Map<String, Set<String>> tokensByName = new HashMap<>();

  /** With the names of the fields that pages showed as passwords. */
  Suspects(List<Call> steps, Set<String> passwords) {
    this.passwords = passwords;
    steps.stream()
        .flatMap(Call::slots)
        .flatMap(Slot::all)
        .filter(slot -> isOpen(slot) && slot.kind != Kind.PATH && looksLikeAKey(slot))
        .forEach(
            slot ->
                tokensByName.computeIfAbsent(slot.name, name -> new HashSet<>()).add(slot.value));
  }

  /** In the order of the request. None is inside another. */
  List<Slot> in(Call step) {
    List<Slot> found = new ArrayList<>();
    collect(step.slots().toList(), step, found);
    Set<Slot> inBody = new HashSet<>(step.body.slots.stream().flatMap(Slot::all).toList());
    if (found.stream().filter(inBody::contains).allMatch(Suspects::guardsAForm)) {
      // A login has a password, whatever it is called.
      boolean login = isLogin(Words.noun(step.url().path()));
      step.body.slots.stream()
          .filter(
              slot ->
                  isOpen(slot)
                      && !slot.name.isEmpty()
                      && slot.kind != Kind.NUMBER
                      && (login || isLogin(slot.parent)))
          .filter(slot -> !BESIDE_A_PASSWORD.matcher(Words.snake(slot.name)).matches())
          .forEach(found::add);
    }
    return found;
  }

  private void collect(List<Slot> slots, Call step, List<Slot> found) {
    Slot before = Slot.between("");
    boolean oauth = slots.stream().anyMatch(Suspects::isCode) && isOAuth(slots, step);
    for (Slot slot : slots) {
      if (isOpen(slot)
          && (isSecret(slot)
              || labels(before, slot)
              || isKey(slot, step)
              || (oauth && isCode(slot)))) {
        found.add(slot);
      } else if (slot.hole.isEmpty()) {
        collect(slot.inner, step, found);
      }
      before = slot.kind == Kind.BETWEEN ? before : slot;
    }
  }

  /** Whether it has a value that would be written as it is. */
  private static boolean isOpen(Slot slot) {
    return slot.hole.isEmpty()
        && slot.kind != Kind.BETWEEN
        && !Variables.MARK.matcher(slot.value).matches()
        && !NOTHING.matcher(slot.value).matches();
  }

  private boolean isSecret(Slot slot) {
    if (Words.isCredential(slot.value)
        || (slot.offer != null && Words.isSecret(slot.offer.name()))) {
      return true;
    }
    return switch (slot.kind) {
      case PATH ->
          Words.isRandom(slot.value)
              && (Words.isSecret(slot.name) || ONE_TIME_LINK.matcher(slot.name).matches());
      case COOKIE ->
          !ANALYTICS.matcher(slot.name).matches()
              && (Words.isSecret(slot.name)
                  || LOGIN_COOKIE.matcher(slot.name).matches()
                  || Slots.decode(slot.value).length() >= 16
                  || Words.isRandom(slot.value));
      default ->
          (Words.isSecret(slot.name) && !slot.name.equalsIgnoreCase("Idempotency-Key"))
              || passwords.contains(slot.name)
              || (PART_OF_ITS_OWNER.matcher(slot.name).matches()
                  && (Words.isSecret(slot.parent) || slot.parent.equals("card")))
              || (isCode(slot) && Words.isRandom(slot.value))
              || (slot.name.equals("ticket")
                  && (Words.isRandom(slot.value) || slot.value.startsWith("ST-")));
    };
  }

  private static boolean isCode(Slot slot) {
    return slot.name.equals("code") && slot.kind != Kind.PATH;
  }

  /** Whether a code among these is an authorization code, and not a country's or a coupon's. */
  private static boolean isOAuth(List<Slot> slots, Call step) {
    return OAUTH_PATH.matcher(step.url().path()).matches()
        || slots.stream()
            .anyMatch(
                slot ->
                    OAUTH_PARAMETER.matcher(Words.snake(slot.name)).matches()
                        || (slot.name.equals("state")
                            && (slot.kind == Kind.QUERY || Words.isRandom(slot.value))));
  }

  /** As in <code>{"name": "password", "value": "…"}</code>. */
  private static boolean labels(Slot label, Slot slot) {
    return LABELLED.matcher(Words.snake(slot.name)).matches()
        && LABEL.matcher(Words.snake(label.name)).matches()
        && !label.value.contains(" ")
        && Words.isSecret(label.value);
  }

  /** Random text that no reply explains, and whose name does not either. */
  private boolean isKey(Slot slot, Call step) {
    if (slot.offer != null) {
      return false;
    } else if (slot.kind == Kind.PATH) {
      return Words.isToken(slot.value)
          && Words.hasBothCases(slot.value)
          && !slot.value.contains(".")
          && !Selection.isAsset(step.exchange);
    }
    Set<String> tokens = tokensByName.getOrDefault(slot.name, Set.of());
    return tokens.contains(slot.value) && tokens.size() <= MOST_KEYS_OF_A_NAME;
  }

  private static boolean looksLikeAKey(Slot slot) {
    return slot.kind != Kind.COOKIE
        && (slot.kind == Kind.QUERY || !slot.name.isEmpty())
        && (Words.isToken(slot.value) || (slot.kind == Kind.HEADER && Words.isUuid(slot.value)))
        && !Words.isId(slot.name)
        && !Words.isCounter(slot.name)
        && !PUBLIC.matcher(Words.snake(slot.name)).matches();
  }

  private static boolean guardsAForm(Slot slot) {
    return Words.snake(slot.name).matches(".*(?:[cx]srf|token).*");
  }

  private static boolean isLogin(String name) {
    return LOGIN.matcher(Words.snake(name)).matches();
  }
}
