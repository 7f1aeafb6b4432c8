package dev.proofload;

import java.util.function.BiConsumer;

/**
 * Values that a user holds now and that a server might echo: headers, cookies, fields. It is asked
 * on the user's thread, and only when text is about to be kept or shown, so it can be slow.
 *
 * <p>Error samples hide every value. Step names and traces hide those whose name suggests a secret.
 */
@FunctionalInterface
public interface Secrets {
  void forEach(BiConsumer<String, String> nameAndValue);
}
