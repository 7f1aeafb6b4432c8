package dev.proofload.importers.draft;

import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Hosts;
import java.util.List;

/**
 * What a plan keeps beyond the site's own pages and calls.
 *
 * @param site the host or URL of the site under test; empty to have it worked out
 * @param also {@code assets}, {@code cached}, {@code third-party}, {@code all}, or hosts
 */
public record Keep(String site, List<String> also) {
  public static final Keep DEFAULT = new Keep("", List.of());
  static final List<String> WORDS = List.of("assets", "cached", "third-party", "all");

  boolean has(String word) {
    return also.contains(word) || also.contains("all");
  }

  boolean host(Origin origin) {
    return has("third-party") || also.stream().anyMatch(name -> Hosts.names(name, origin));
  }
}
