package dev.proofload.importers.traffic;

import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.text.Text;
import java.util.Locale;
import org.apache.hc.client5.http.psl.PublicSuffixMatcherLoader;

/** Which servers belong together. */
public final class Hosts {
  private Hosts() {}

  /** Whether a user's {@code HOST}, {@code HOST:PORT} or URL means a server. */
  public static boolean matches(String written, Origin origin) {
    String name = written.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", "");
    return name.equals(origin.host())
        || name.equals(origin.address())
        || name.equals(origin.toString());
  }

  /** A URL for the terminal, without the parts that tend to hold secrets. */
  public static String maskedUrl(Url url) {
    return Text.shorten(
        url.origin() + url.path().replaceAll(";[^/]*", "").replaceAll("[\\w.~%=+-]{32,}", "…"),
        120);
  }

  /**
   * What a server has in common with its owner's others: the domain that can be registered. An
   * address or a bare name has none, and there each port is a site of its own.
   */
  public static String site(Origin origin) {
    String host = origin.host();
    if (!host.contains(".") || host.matches("[\\d.]+|.*:.*")) {
      return origin.authority();
    }
    String domain = PublicSuffixMatcherLoader.getDefault().getDomainRoot(host);
    return domain != null && domain.contains(".")
        ? domain
        : host.replaceFirst(".*\\.([^.]+\\.[^.]+)$", "$1");
  }
}
