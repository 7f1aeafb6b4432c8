package dev.proofload.plan;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one user of a YAML plan has saved. Through it, Java branches share the plan's values. */
public final class Values implements AutoCloseable {
  /** Settings are text. One with this suffix holds the JSON of a value that is not. */
  private static final String AS_JSON = ":json";

  private final User user;
  private final ProtocolContext context;

  // A Java branch may use these from threads of its own.
  private final Map<String, Object> saved = new ConcurrentHashMap<>();
  private final Map<String, String> concealed = new ConcurrentHashMap<>();
  private volatile List<String> disclosed = List.of();

  private Values(User user) {
    this.user = user;
    this.context = ProtocolContext.of(user);
    context.addSecrets(this::forEachUndisclosed);
    context.addSecrets(secret -> concealed.values().forEach(text -> secret.accept("secret", text)));
    user.settings()
        .forEach(
            (name, json) -> {
              if (name.endsWith(AS_JSON)) {
                saved.put(
                    name.substring(0, name.length() - AS_JSON.length()),
                    ValueSource.EXACT_JSON.readTree(json));
              }
            });
  }

  public static Values of(User user) {
    return user.resource(Values.class, () -> new Values(user));
  }

  public User user() {
    return user;
  }

  /** A saved value, or else a setting, as text. Fails when there is neither, or on a null. */
  public String get(String name) {
    return ValueSource.asText(name, require(name));
  }

  /** Saves text, a number, a boolean, or anything else as its JSON. */
  public void set(String name, @Nullable Object value) {
    Object kept = ValueSource.from(value);
    saved.put(name, kept);
    if (context.tracing()) {
      String shown = Redaction.isSecret(name) ? Redaction.MASK : JsonTemplate.json(kept);
      context.trace("saved: " + name + " = " + shown);
    }
  }

  /** As {@link #get}, with its type; see {@link ValueSource}. */
  public Object require(String name) {
    Object value = saved.get(name);
    return value != null
        ? value
        : Optional.<Object>ofNullable(user.settings().get(name))
            .orElseThrow(
                () ->
                    new Failure(
                        "nothing saved",
                        "This user has not saved '%s' yet. Save it in 'start', or give it a default in 'settings'."
                            .formatted(Text.plain(name))));
  }

  /** What this user itself has saved under a name, or else another value. */
  public Object savedOr(String name, Object otherwise) {
    Object value = saved.get(name);
    return value != null ? value : otherwise;
  }

  /** Holds a secret that is not saved by name, so that it is masked, and returns it. */
  public String conceal(String placeholder, String secret) {
    concealed.put(placeholder, secret);
    return secret;
  }

  /** Lets errors show a saved value, unless its name suggests a secret. */
  public void disclose(String name) {
    if (!disclosed.contains(name) && !Redaction.isSecret(name)) {
      disclosed = Stream.concat(disclosed.stream(), Stream.of(name)).toList();
    }
  }

  private void forEachUndisclosed(BiConsumer<String, String> secret) {
    saved.forEach(
        (name, value) -> {
          if (!disclosed.contains(name)) {
            secret.accept(name, "" + value);
          }
        });
  }

  /** The saved values in the form in which a set-up hands them to every user. */
  Map<String, String> asSettings() {
    Map<String, String> settings = new HashMap<>();
    saved.forEach(
        (name, value) -> {
          settings.put(name, value.toString());
          if (!(value instanceof String)) {
            settings.put(name + AS_JSON, value.toString());
          }
        });
    return settings;
  }

  @Override
  public void close() {}
}
