package dev.proofload.importers.draft;

import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Hosts;
import java.util.List;

/**
 * What a plan keeps in addition to the site's own pages and API calls.
 *
 * @param site the host or URL of the site under test; empty to have it worked out
 * @param also {@code assets}, {@code cached}, {@code third-party}, {@code all}, or hosts
 */
public record RequestFilter(String site, List<String> also) {
  public static final RequestFilter DEFAULT = new RequestFilter("", List.of());
  static final List<String> KEYWORDS = List.of("assets", "cached", "third-party", "all");

  boolean keeps(String word) {
    return also.contains(word) || also.contains("all");
  }

  boolean keepsHost(Origin origin) {
    return keeps("third-party") || also.stream().anyMatch(name -> Hosts.matches(name, origin));
  }
}
