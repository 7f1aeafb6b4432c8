package dev.proofload.engine;

import dev.proofload.Feed;
import dev.proofload.Interval;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outline;
import dev.proofload.fleet.Hand;
import dev.proofload.fleet.Order;
import dev.proofload.fleet.Report;
import dev.proofload.fleet.RowRange;
import dev.proofload.fleet.Share;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Unique;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in a run: one share of each phase, as a coordinator orders. It has its own copy of
 * the plan, whose director picks the same phases from the same results. Set-up, tear-down, rules
 * and the probes on the target are the coordinator's.
 */
public final class Member {
  /** The most users that all nodes together list. */
  private static final int MOST_LISTED = 10_000;

  private final Machine machine;
  private final Consumer<Report> coordinator;
  private final Map<String, Dealer> dealers = new LinkedHashMap<>();
  private final Map<String, Hand> hands = new HashMap<>();
  private final List<Result> done = new ArrayList<>();
  private final Queue<Turn> turns = new ConcurrentLinkedQueue<>();
  private volatile Plan plan;
  private Share share = Share.WHOLE;
  private @Nullable Consumer<String> tracer;
  private volatile @Nullable Turn current;
  private volatile @Nullable Thread server;
  private volatile boolean released;

  /** {@code coordinator} is called from any thread, and must keep the order and never block. */
  public Member(Plan plan, Consumer<Report> coordinator) {
    this(plan, coordinator, new RealMachine());
  }

  Member(Plan plan, Consumer<Report> coordinator, Machine machine) {
    this.plan = plan;
    this.coordinator = coordinator;
    this.machine = machine;
  }

  /** Runs the phases that it is ordered to, until it is released. */
  public void serve() {
    server = Thread.currentThread();
    Watches watches =
        new Watches(
            plan.probes().stream().filter(probe -> !Watches.onTarget(probe)).toList(),
            plan,
            machine);
    try {
      watches.open(() -> released);
      while (!released) {
        Turn turn = turns.poll();
        if (turn == null) {
          LockSupport.park();
        } else {
          turn.run(watches);
        }
      }
    } finally {
      watches.close();
    }
  }

  /** The run is over, or its coordinator is gone. Any load stops. */
  public void release() {
    released = true;
    Optional.ofNullable(current).ifPresent(Turn::dismiss);
    LockSupport.unpark(server);
  }

  /** One thread gives all orders. None blocks it. */
  public void obey(Order order) {
    switch (order) {
      case Order.Enlist terms -> enlist(terms);
      case Order.Open open -> open(open.previous());
      case Order.Spare spare -> hand(spare.feed()).spare();
      case Order.Grant grant -> hand(grant.feed()).grant(grant.rows());
      case Order.Go go -> turn().start = machine.now() + go.in();
      case Order.Steer change -> turn().steering.follow(change);
      case Order.Stop stop -> turn().phase.stop(stop.why());
      case Order.Gauges seen -> turn().phase.gaugesElsewhere = seen.gauges();
      case Order.Dismiss ignored -> turn().dismiss();
      case Order.ListUsers ignored -> turn().listUsers();
    }
    LockSupport.unpark(server);
  }

  private void enlist(Order.Enlist terms) {
    share = terms.share();
    plan = (terms.single() ? Run.once(plan) : plan).seed(terms.seed());
    tracer = terms.single() ? lines -> coordinator.accept(new Report.Traced(lines)) : null;
    terms.settings().forEach((name, value) -> plan = plan.set(name, value));
    Unique.continueFrom(terms.unique());
    plan.feeds()
        .forEach(
            (name, feed) -> {
              long taken = terms.rowsTaken().getOrDefault(name, 0L);
              if (feed.order() == Feed.Order.ONCE) {
                hands.put(
                    name, new Hand(name, RowRange.of(share, taken, feed.size()), coordinator));
              }
              dealers.put(name, new Dealer(name, feed, share, taken, hands.get(name)));
            });
  }

  private void open(@Nullable Result previous) {
    Optional.ofNullable(previous).ifPresent(done::add);
    // With no phase of its own it offers the whole plan, which the coordinator then refuses.
    Plan next = plan.director().next(plan, List.copyOf(done)).orElse(plan);
    Turn turn = new Turn(new Phase(next, share, machine, dealers, tracer));
    current = turn;
    turns.add(turn);
  }

  private Turn turn() {
    return Objects.requireNonNull(current);
  }

  private Hand hand(String feed) {
    return Objects.requireNonNull(hands.get(feed));
  }

  /** One phase. */
  private final class Turn implements Cues {
    final Phase phase;
    final Steering steering;
    volatile long start = Instruments.NEVER;
    private volatile boolean dismissed;
    private @Nullable Outline outline;
    private @Nullable Interval last;
    private final List<Event> late = new ArrayList<>();

    Turn(Phase phase) {
      this.phase = phase;
      steering = new Steering(phase.plan.parts());
      phase.counting = plan.probes().stream().anyMatch(probe -> probe.patience().isPositive());
      phase.whenStopped(why -> coordinator.accept(new Report.Stopped(why)));
    }

    void run(Watches watches) {
      new Engine(phase, steering, watches, this, Member.this::release).run(this::record);
      late.addAll(phase.takeEvents());
      listUsers();
      hands.values().forEach(Hand::reportUnused);
      coordinator.accept(
          new Report.Ended(late, phase.refusal().map(Throwable::getMessage).orElse(null)));
    }

    private void record(Entry entry) {
      if (entry instanceof Outline ready) {
        outline = ready;
      } else if (entry instanceof Interval interval && last == null) {
        coordinator.accept(new Report.Figures(interval, false));
      } else if (entry instanceof Interval interval && last != null) {
        late.addAll(interval.events().subList(last.events().size(), interval.events().size()));
      }
    }

    @Override
    public long awaitStart(Runnable nap) {
      coordinator.accept(new Report.Ready(Objects.requireNonNull(outline)));
      while (start == Instruments.NEVER && !phase.term.calledOff()) {
        nap.run();
      }
      return start;
    }

    @Override
    public void awaitDismissal(Interval last, Runnable nap) {
      this.last = last;
      coordinator.accept(new Report.Figures(last, true));
      while (!dismissed) {
        nap.run();
      }
    }

    void dismiss() {
      dismissed = true;
      phase.term.halt();
      phase.wakeAll();
    }

    void listUsers() {
      coordinator.accept(
          new Report.Users(
              phase.workers.stream()
                  .limit(MOST_LISTED / share.count())
                  .map(Worker::status)
                  .toList()));
    }
  }
}
