package dev.proofload.http.message;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CookieJarTest {
  private static final Url FROM = Url.parse("https://www.shop.test/cart/add");
  private static final long SECOND = 1_000_000_000;

  private final CookieJar jar = new CookieJar();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a=1 | http://www.shop.test:81/cart | true",
        "a=1 | https://www.shop.test/ | false",
        "a=1 | https://www.shop.test/cartoon | false",
        "a=1 | https://x.www.shop.test/cart | false",
        "a=1; Path=/ | https://www.shop.test/any | true",
        "a=1; Path=nonsense | https://www.shop.test/cart/x | true",
        "a=1; Domain=.Shop.test | https://api.shop.test/cart | true",
        "a=1; Domain=shop.test | https://myshop.test/cart | false",
        "a=1; Domain=other.test | https://other.test/cart | false",
        "a=1; Domain=test | https://other.test/cart | false",
        "a=1; Secure | http://www.shop.test/cart | false",
        "a=1; Secure; HttpOnly; SameSite=Lax | https://www.shop.test/cart | true",
        "a=1; Max-Age=-1 | https://www.shop.test/cart | false",
        "a=1; Expires=Thu, 01 Jan 1970 00:00:00 GMT | https://www.shop.test/cart | false",
        "a=1; Max-Age=9; Expires=Thu, 01 Jan 1970 00:00:00 GMT | https://www.shop.test/cart | true"
      })
  void aCookieGoesOnlyWhereItBelongs(String header, String to, boolean sent) {
    jar.store(header, FROM, 0);
    assertThat(jar.header(Url.parse(to), 0)).isEqualTo(sent ? "a=1" : "");
  }

  @Test
  void cookiesAreOrderedReplacedRemovedAndExpire() {
    jar.store("a=1; Path=/", FROM, 0);
    jar.store("b=\"x y\"; Max-Age=5", FROM, 0);
    jar.store("c={\"k\":1,\"l\":\"=\"}; Path=/", FROM, 0);
    jar.store("a=2; Path=/", FROM, 0);
    assertThat(jar.header(FROM, 4 * SECOND)).isEqualTo("b=\"x y\"; a=2; c={\"k\":1,\"l\":\"=\"}");

    jar.store("c=; Path=/; Max-Age=0", FROM, 4 * SECOND);
    assertThat(jar.header(FROM, 5 * SECOND)).isEqualTo("a=2");
  }

  @Test
  void aServerCannotFillTheJar() {
    for (int i = 0; i < 1000; i++) {
      jar.store("c" + i + "=1", FROM, 0);
    }
    assertThat(jar.header(FROM, 0).split("; ", -1)).hasSize(300).endsWith("c999=1");
  }
}
