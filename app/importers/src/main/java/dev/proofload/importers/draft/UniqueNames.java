package dev.proofload.importers.draft;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Hands out names that differ from one another. */
final class UniqueNames {
  private final Map<String, Integer> uses = new HashMap<>();

  UniqueNames(Collection<String> taken) {
    taken.forEach(name -> uses.put(name, 1));
  }

  String claim(String preferred) {
    int use = uses.merge(preferred, 1, Integer::sum);
    return use == 1 ? preferred : claim(preferred + "_" + use);
  }
}
