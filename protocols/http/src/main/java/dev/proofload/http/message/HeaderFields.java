package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.text.Text;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Header fields in order, immutable. Values are as on the wire, one char to a byte, so that what a
 * server sent goes back to it unchanged.
 */
public final class HeaderFields {
  public static final HeaderFields NONE = new HeaderFields(new String[0]);

  private final String[] pairs;

  private HeaderFields(String[] pairs) {
    this.pairs = pairs;
  }

  /** From names and values in turn, which are already fit for the wire. */
  public static HeaderFields of(List<String> pairs) {
    return new HeaderFields(pairs.toArray(String[]::new));
  }

  /** Adds a field whose name and value are already fit for the wire. */
  public HeaderFields plus(String name, String value) {
    String[] longer = Arrays.copyOf(pairs, pairs.length + 2);
    longer[pairs.length] = name;
    longer[pairs.length + 1] = value;
    return new HeaderFields(longer);
  }

  /** Adds a field from a user's text, which could otherwise end its line and forge another. */
  public HeaderFields plusText(String name, String value) {
    checkToken("header name", name);
    boolean ascii = true;
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if ((c < ' ' && c != '\t') || c == 127) {
        throw new Failure(
            "bad header",
            "The value of the header %s holds a line break or a control character".formatted(name));
      }
      ascii &= c < 128;
    }
    return plus(name, (ascii ? value : new String(value.getBytes(UTF_8), ISO_8859_1)).trim());
  }

  /** Adds a field unless there is one of that name. */
  public HeaderFields plusIfAbsent(String name, String value) {
    return first(name) == null ? plus(name, value) : this;
  }

  /** These fields, after the defaults that they do not replace. */
  public HeaderFields withDefaults(HeaderFields defaults) {
    if (pairs.length == 0) {
      return defaults;
    }
    String[] kept = defaults.filter(name -> first(name) == null).pairs;
    String[] both = Arrays.copyOf(kept, kept.length + pairs.length);
    System.arraycopy(pairs, 0, both, kept.length, pairs.length);
    return new HeaderFields(both);
  }

  public HeaderFields without(String name) {
    return first(name) == null ? this : filter(other -> !other.equalsIgnoreCase(name));
  }

  public HeaderFields filter(Predicate<String> names) {
    String[] kept = new String[pairs.length];
    int size = 0;
    for (int i = 0; i < pairs.length; i += 2) {
      if (names.test(pairs[i])) {
        kept[size++] = pairs[i];
        kept[size++] = pairs[i + 1];
      }
    }
    return size == pairs.length ? this : new HeaderFields(Arrays.copyOf(kept, size));
  }

  public int size() {
    return pairs.length / 2;
  }

  public String name(int index) {
    return pairs[2 * index];
  }

  public String value(int index) {
    return pairs[2 * index + 1];
  }

  public @Nullable String first(String name) {
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i].equalsIgnoreCase(name)) {
        return pairs[i + 1];
      }
    }
    return null;
  }

  public List<String> all(String name) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i].equalsIgnoreCase(name)) {
        values.add(pairs[i + 1]);
      }
    }
    return values;
  }

  public void forEach(BiConsumer<String, String> nameAndValue) {
    for (int i = 0; i < pairs.length; i += 2) {
      nameAndValue.accept(pairs[i], pairs[i + 1]);
    }
  }

  /** A value from the wire as text. */
  public static String decode(String value) {
    return new String(value.getBytes(ISO_8859_1), UTF_8);
  }

  /** The value of an Authorization header for {@code user:password}. */
  public static String basicAuth(String login) {
    String both = login.indexOf(':') < 0 ? login + ":" : login;
    return "Basic " + Base64.getEncoder().encodeToString(both.getBytes(UTF_8));
  }

  /** A scenario's value as text. Sending the word "null" would hide the scenario's mistake. */
  public static String text(String name, @Nullable Object value) {
    if (value == null) {
      throw new Failure("bad value", "The value of '%s' is null".formatted(name));
    }
    return value.toString();
  }

  static String checkToken(String what, String text) {
    boolean ascii = true;
    for (int i = 0; i < text.length(); i++) {
      ascii &= text.charAt(i) < 128;
    }
    if (text.isEmpty() || !ascii || HttpHeaderValidationUtil.validateToken(text) >= 0) {
      // What follows a colon or a space may be a secret value.
      String shown = Text.shorten(Text.plain(text).replaceFirst("(?<=.[:= ]).+", "…"), 40);
      throw new BadInput(
          "'%s' is not a %s. Use letters, digits and hyphens.".formatted(shown, what));
    }
    return text;
  }
}
