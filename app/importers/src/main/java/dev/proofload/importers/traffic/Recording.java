package dev.proofload.importers.traffic;

import dev.proofload.BadInput;
import dev.proofload.http.message.HeaderFields;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Spool;
import dev.proofload.text.Numbers;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The exchanges of one source, as they are collected. Any thread may add to it. */
public final class Recording implements AutoCloseable {
  public static final int MAX_EXCHANGES = 100_000;
  public static final int MAX_RESPONSE_BYTES = 8 << 20;
  public static final int MAX_SENT_BYTES = 128 << 20;
  private static final int MAX_HEADERS = 1000;
  private static final Pattern SEARCHED =
      Pattern.compile("|text/plain|.*(json|html|(?<!svg\\+)xml)");

  private final String source;
  private final boolean captured;
  private final Spool spool = onDisk(Spool::new);
  private final List<RecordedExchange> exchanges = new ArrayList<>();
  private final Map<String, Object> options = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private long sent;

  /**
   * Starts an empty recording.
   *
   * @param captured whether it is captured traffic, with unrelated requests in it, and not written
   *     by hand
   */
  public Recording(String source, boolean captured) {
    this.source = source;
    this.captured = captured;
  }

  /** Whether a reply of this Content-Type is searched for values that later requests reuse. */
  public static boolean isSearched(String contentType) {
    return SEARCHED.matcher(RecordedExchange.mediaType(contentType)).matches();
  }

  /** Builds headers from alternating names and values, and rejects too many. */
  public static HeaderFields headers(List<String> pairs) {
    if (pairs.size() > 2 * MAX_HEADERS) {
      throw new BadInput("This has over 1,000 headers. Take the request out.");
    }
    return HeaderFields.of(pairs);
  }

  /** Puts a reply's body aside, out of memory. */
  public Supplier<String> storeBody(String text) {
    if (text.isEmpty() || text.length() > MAX_RESPONSE_BYTES) {
      return () -> "";
    }
    long index = onDisk(() -> spool.add(List.of(text)));
    return () -> onDisk(() -> Objects.requireNonNull(spool.row(index).getFirst()));
  }

  private static <T> T onDisk(Supplier<T> work) {
    try {
      return work.get();
    } catch (UncheckedIOException e) {
      String cause = FileErrors.of(Objects.requireNonNull(e.getCause()));
      throw new BadInput("Cannot keep replies in the temporary folder: " + cause + ".", e);
    }
  }

  public synchronized void add(RecordedExchange exchange) {
    sent += size(exchange.request().body());
    if (exchanges.size() >= MAX_EXCHANGES || sent > MAX_SENT_BYTES) {
      throw new BadInput(
          "A recording holds at most %s and %s MiB of their bodies. Record a shorter visit."
              .formatted(Numbers.count(MAX_EXCHANGES, "request"), MAX_SENT_BYTES >> 20));
    }
    exchanges.add(exchange);
  }

  /** Replaces the exchanges with the result of a function, which gets them in order of time. */
  public synchronized void rewrite(UnaryOperator<List<RecordedExchange>> change) {
    List<RecordedExchange> changed = change.apply(exchanges());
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

  public boolean captured() {
    return captured;
  }

  /** In the order in which they began. */
  public synchronized List<RecordedExchange> exchanges() {
    return exchanges.stream()
        .sorted(Comparator.<RecordedExchange, Instant>comparing(RecordedExchange::started))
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
      case Payload.FileReference file -> 0;
    };
  }
}
