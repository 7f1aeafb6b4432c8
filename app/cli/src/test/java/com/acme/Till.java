package com.acme;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A server that knows nothing of Proofload. It prints its port. */
public final class Till {
  public static void main(String[] args) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(pay("card-4111"), -1);
          exchange.close();
        });
    server.start();
    System.out.println(server.getAddress().getPort());
  }

  static int pay(String card) {
    return check(card) + check(card);
  }

  static int check(String card) {
    return card.isEmpty() ? 0 : 100;
  }

  private Till() {}
}
