package dev.proofload.source;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The string literals of a user's classes and of the helpers that they use, without running them.
 */
final class StringLiterals {
  /** Where a value goes in a concatenation, as javac writes it, or in a format. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\u0001|%[sd]");

  private static final Pattern PLATFORM = Pattern.compile("(javax?|jdk|sun|kotlin|scala)/.*");
  private static final String PROOFLOAD_PREFIX = "dev/proofload/";

  /** The parts of a class file's constant pool (JVMS 4.4) that matter here. */
  private record ConstantPool(List<String> texts, List<String> literals, List<String> classes) {
    boolean usesProofload() {
      return texts.stream().anyMatch(text -> text.contains(PROOFLOAD_PREFIX));
    }

    boolean readsAllSettings() {
      return classes.contains(PROOFLOAD_PREFIX + "User") && texts.contains("settings");
    }
  }

  private final Set<String> literals = new HashSet<>();
  private boolean mayReadAny;

  StringLiterals(List<Class<?>> roots) {
    roots.forEach(this::scan);
  }

  Set<String> literals() {
    return literals;
  }

  /** Whether the code spells the name out, builds names like it, or takes all settings at once. */
  boolean mayReadSetting(String name) {
    return mayReadAny
        || literals.contains(name)
        || literals.stream().anyMatch(template -> fits(template, name));
  }

  private static boolean fits(String template, String name) {
    String[] parts = PLACEHOLDER.split(template, -1);
    return parts.length > 1
        && String.join("", parts).chars().filter(Character::isLetter).count() > 1
        && name.matches(Stream.of(parts).map(Pattern::quote).collect(Collectors.joining(".+")));
  }

  /** Follows references within the root's own packages, and into libraries that use Proofload. */
  private void scan(Class<?> root) {
    String first = root.getName().replace('.', '/');
    Set<String> seen = new HashSet<>(Set.of(first));
    for (Queue<String> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
      String name = open.remove();
      try (InputStream code = root.getResourceAsStream("/" + name + ".class")) {
        if (code == null) {
          mayReadAny |= name.equals(first); // Generated at run time, so nothing is known of it.
          continue;
        }
        ConstantPool pool = read(new DataInputStream(new BufferedInputStream(code)));
        if (owner(name).equals(owner(first)) || pool.usesProofload()) {
          literals.addAll(pool.literals());
          mayReadAny |= pool.readsAllSettings();
          pool.classes().stream()
              .filter(other -> !PLATFORM.matcher(other).matches())
              .filter(
                  other ->
                      !other.startsWith(PROOFLOAD_PREFIX) || folder(other).equals(folder(first)))
              .filter(seen::add)
              .forEach(open::add);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static String folder(String className) {
    return className.substring(0, className.lastIndexOf('/') + 1);
  }

  /** The first two parts of a class's package, as in {@code com/acme/}. */
  private static String owner(String className) {
    return folder(className).replaceFirst("^([^/]+/[^/]+/).*", "$1");
  }

  private static ConstantPool read(DataInputStream in) throws IOException {
    in.skipNBytes(8);
    String[] texts = new String[in.readUnsignedShort()];
    List<String> all = new ArrayList<>();
    List<Integer> classes = new ArrayList<>();
    List<Integer> strings = new ArrayList<>();
    int index = 1;
    while (index < texts.length) {
      int tag = in.readUnsignedByte();
      switch (tag) {
        case 1 -> {
          texts[index] = in.readUTF();
          all.add(texts[index]);
        }
        case 7 -> classes.add(in.readUnsignedShort());
        case 8 -> strings.add(in.readUnsignedShort());
        case 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 5, 6 -> in.skipNBytes(8);
        default -> in.skipNBytes(4);
      }
      index += tag == 5 || tag == 6 ? 2 : 1; // A long or a double takes two entries.
    }
    return new ConstantPool(
        all,
        strings.stream().map(at -> texts[at]).toList(),
        classes.stream().map(at -> texts[at]).toList());
  }
}
