package dev.proofload.importers.traffic;

import dev.proofload.BadInput;
import dev.proofload.http.message.Fields;
import dev.proofload.text.Numbers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The exchanges of one source, as they are collected. Any thread may add to it. */
public final class Recording implements AutoCloseable {
  public static final int MOST_EXCHANGES = 100_000;
  public static final int LARGEST_REPLY = 8 << 20;
  public static final int MOST_SENT = 128 << 20;
  private static final int MOST_HEADERS = 1000;
  private static final Pattern SEARCHED =
      Pattern.compile("|text/plain|.*(json|html|(?<!svg\\+)xml)");

  private final String source;
  private final boolean observed;
  private final Spool spool = new Spool();
  private final List<Exchange> exchanges = new ArrayList<>();
  private final Map<String, Object> options = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long sent;

  /**
   * Starts an empty one.
   *
   * @param observed whether the traffic was watched, with all its noise, and not written by hand
   */
  public Recording(String source, boolean observed) {
    this.source = source;
    this.observed = observed;
  }

  /** Whether a reply of this Content-Type is searched for values that later requests reuse. */
  public static boolean isSearched(String contentType) {
    return SEARCHED.matcher(Exchange.mediaType(contentType)).matches();
  }

  /** Names and values in turn, up to a limit. */
  public static Fields headers(List<String> pairs) {
    if (pairs.size() > 2 * MOST_HEADERS) {
      throw new BadInput("This has over 1,000 headers. Take the request out.");
    }
    return Fields.of(pairs);
  }

  /** Puts a reply's body aside, out of memory. */
  public Supplier<String> keep(String text) {
    return text.isEmpty() || text.length() > LARGEST_REPLY ? () -> "" : spool.keep(text);
  }

  public synchronized void add(Exchange exchange) {
    sent += size(exchange.request().body());
    if (exchanges.size() >= MOST_EXCHANGES || sent > MOST_SENT) {
      throw new BadInput(
          "A recording holds at most %s and %s MiB of their bodies. Record a shorter visit."
              .formatted(Numbers.count(MOST_EXCHANGES, "request"), MOST_SENT >> 20));
    }
    exchanges.add(exchange);
  }

  /** Replaces the exchanges with what a function makes of them, given in order of time. */
  public synchronized void rewrite(UnaryOperator<List<Exchange>> change) {
    List<Exchange> changed = change.apply(exchanges());
    exchanges.clear();
    exchanges.addAll(changed);
  }

  /** Sets a key of the plan's {@code http}. */
  public synchronized void option(String key, Object value) {
    options.put(key, value);
  }

  /** Adds a sentence about something that the plan cannot do as the source did. */
  public synchronized void note(String sentence) {
    notes.add(sentence);
  }

  public String source() {
    return source;
  }

  public boolean observed() {
    return observed;
  }

  /** In the order in which they began. */
  public synchronized List<Exchange> exchanges() {
    return exchanges.stream()
        .sorted(Comparator.<Exchange, Instant>comparing(Exchange::started))
        .toList();
  }

  public synchronized Map<String, Object> options() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(options));
  }

  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() {
    spool.close();
  }

  private static long size(Payload body) {
    return switch (body) {
      case Payload.Text text -> text.text().length();
      case Payload.Binary binary -> binary.bytes().remaining();
      case Payload.Parts form -> form.parts().stream().mapToLong(p -> size(p.content())).sum();
      case Payload.Named file -> 0;
    };
  }
}
