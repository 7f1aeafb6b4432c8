package dev.proofload.engine.executor;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.distributed.LoadShare;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** The users that one phase has started on this machine. Thread-safe. */
public final class PhaseUsers {
  private static final int DEFAULT_INITIAL_USERS = 10;

  public final Queue<VirtualUser> all = new ConcurrentLinkedQueue<>();
  private final AtomicInteger lateUsers = new AtomicInteger();

  /** How many users of a load, over all shares, are started before any load is sent. */
  public static int initialUsers(Load load) {
    return switch (load) {
      case Load.Users closed -> closed.cap();
      case Load.Arrivals open ->
          open.users() > 0 ? open.users() : Math.min(open.cap(), DEFAULT_INITIAL_USERS);
    };
  }

  /** The id of a user who joins while the load runs. These follow the initial users' ids. */
  int nextLateUserId(Plan plan, LoadShare share) {
    int initialUsers = plan.parts().stream().mapToInt(part -> initialUsers(part.load())).sum();
    return share.globalIndex(share.of(initialUsers) + lateUsers.getAndIncrement());
  }
}
