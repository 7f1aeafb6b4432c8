package dev.proofload.demo;

import dev.proofload.User;
import dev.proofload.http.Http;

/** The {@link Fab}'s operations. Each gives the wafer as the server now has it. */
interface Mes {
  /** A wafer as the server last gave it. */
  record Wafer(String id, String flowpath, String state) {}

  Wafer create(User user);

  /** Sends it to the first machine that the server offers. */
  Wafer dispatch(User user, Wafer wafer);

  Wafer post(User user, Wafer wafer, String action);

  /** A fab at a URL. */
  record Remote(String url) implements Mes {
    @Override
    public Wafer create(User user) {
      return Http.of(user, url).post("/wafers").send().json(Wafer.class);
    }

    @Override
    public Wafer dispatch(User user, Wafer wafer) {
      Http http = Http.of(user, url);
      String machine = http.get("/wafers/{id}/machines", wafer.id()).send().json("$.machines[0]");
      return http.post("/wafers/{id}/dispatch", wafer.id())
          .query("machine", machine)
          .send()
          .json(Wafer.class);
    }

    @Override
    public Wafer post(User user, Wafer wafer, String action) {
      return Http.of(user, url).post("/wafers/{id}/" + action, wafer.id()).send().json(Wafer.class);
    }
  }
}
