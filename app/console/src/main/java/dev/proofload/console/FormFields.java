package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query or a form. A field that is missing is empty. */
record FormFields(Map<String, String> values) {
  static FormFields of(@Nullable String encoded) {
    Map<String, String> values = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(encoded, "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      try {
        values.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
      } catch (IllegalArgumentException e) {
        throw new BadInput("The request is not URL-encoded.", e);
      }
    }
    return new FormFields(values);
  }

  String get(String name) {
    return values.getOrDefault(name, "");
  }

  double number(String name) {
    try {
      return get(name).isEmpty() ? 0 : Double.parseDouble(get(name));
    } catch (NumberFormatException e) {
      throw new BadInput("The " + name + " is not a number.", e);
    }
  }
}
