package dev.proofload.importers.draft;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Hands out names that differ from one another. */
final class Names {
  private final Map<String, Integer> uses = new HashMap<>();

  Names(Collection<String> taken) {
    taken.forEach(name -> uses.put(name, 1));
  }

  String fresh(String wish) {
    int use = uses.merge(wish, 1, Integer::sum);
    return use == 1 ? wish : fresh(wish + "_" + use);
  }
}
