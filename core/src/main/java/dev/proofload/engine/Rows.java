package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.figures.Event;
import dev.proofload.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;

/** The rows of feeds that one user holds. */
final class Rows {
  private final Phase phase;
  private final int user;
  private Map<String, Feed.Row> held = Map.of();

  Rows(Phase phase, int user) {
    this.phase = phase;
    this.user = user;
  }

  synchronized Feed.Row get(String feed, RandomGenerator random) {
    Feed.Row row = held.get(feed);
    if (row == null) {
      Dealer dealer = dealer(feed);
      row = dealer.deal(() -> phase.seat(feed, user), random).orElseThrow(() -> ranOut(dealer));
      if (held.isEmpty()) {
        held = new HashMap<>(2);
      }
      held.put(feed, row);
    }
    return row;
  }

  /** Lets go of all but the user's own rows. */
  synchronized void beginIteration() {
    if (!held.isEmpty()) {
      held.keySet().removeIf(feed -> dealer(feed).order() != Feed.Order.PER_USER);
    }
  }

  synchronized void forEachValue(BiConsumer<String, String> columnAndValue) {
    held.values().forEach(row -> row.values().forEach(columnAndValue));
  }

  private Dealer dealer(String feed) {
    Dealer dealer = phase.dealers.get(feed);
    if (dealer == null) {
      throw new BadInput(
          Text.plain(
              "There is no feed '%s' (the feeds: %s). Add it to the plan, or give --feed %s=FILE."
                  .formatted(feed, Text.list(phase.dealers.keySet()), feed)));
    }
    return dealer;
  }

  private Cut ranOut(Dealer dealer) {
    if (!phase.term.begun()) {
      phase.refuse(new BadInput(dealer.tooShort()));
    } else if (dealer.order() == Feed.Order.ONCE) {
      phase.stop(new Event(Event.Kind.EXHAUSTED, dealer.spent()));
    } else {
      phase.stop(Event.fault(dealer.tooShort()));
    }
    return new Cut();
  }
}
