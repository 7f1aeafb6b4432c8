package dev.proofload.http;

import dev.proofload.http.wire.Addresses;
import java.net.InetAddress;

class AddressesTest {
  static Addresses everyNameIs(String... literals) {
    return new Addresses(host -> parse(literals), System::nanoTime);
  }

  private static InetAddress[] parse(String... literals) throws java.net.UnknownHostException {
    InetAddress[] all = new InetAddress[literals.length];
    for (int i = 0; i < all.length; i++) {
      all[i] = InetAddress.getByName(literals[i]);
    }
    return all;
  }
}
