package dev.proofload.http.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.http.message.Url;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class HostOverridesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SHOP.test:443:b:1         |                                           | b:1
          shop.test:80:b:1          |                                           | shop.test:443
          other.test::b:1           |                                           | shop.test:443
          ::b: ::c:2                |                                           | b:443
          :::8443                   |                                           | shop.test:8443
          :443:[::1]:1              |                                           | [::1]:1
                                    | shop.test:80:127.0.0.2                    | shop.test:443
                                    | +shop.test:443:[::1]                      | [::1]:443
                                    | shop.test:443:::1 shop.test:443:127.0.0.3 | 127.0.0.3:443
                                    | shop.test:443:127.0.0.2 *:443:127.0.0.3   | 127.0.0.2:443
          ::b:1                     | shop.test:443:127.0.0.2 *:1:127.0.0.3     | 127.0.0.3:1
          """)
  void connectToComesBeforeResolve(String connectTo, String resolve, String address) {
    HostOverrides rules =
        HostOverrides.NONE.withConnectTo(words(connectTo)).withResolve(words(resolve));
    assertThat(rules.of(Url.parse("https://shop.test").origin()).address()).isEqualTo(address);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a:80",
        "a:80:name",
        "a:0:::1",
        "a:65536:::1",
        ":80:::1",
        "a:80:::1,",
        "a b:80:::1",
        "a:80:b:c:1"
      })
  void aMistakeIsRefusedWithTheForm(String entry) {
    assertThatThrownBy(() -> HostOverrides.NONE.withResolve(List.of(entry)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("is not HOST:PORT:ADDRESS");
    assertThatThrownBy(() -> HostOverrides.NONE.withConnectTo(List.of(entry)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("is not HOST:PORT:TO_HOST:TO_PORT");
  }

  @ParameterizedTest
  @CsvSource({
    "socks5://proxy, proxy:1080",
    "SOCKS5H://ann:123@proxy/, proxy:1080",
    "socks5://[::1], [::1]:1080",
    "socks5://proxy:80, proxy:80",
    "socks5://ann:pw@[::1]:9/, [::1]:9",
    "http://proxy, proxy:80"
  })
  void aProxyHasItsSchemesUsualPort(String url, String address) {
    assertThat(ProxyConfig.parse(url).origin().address()).isEqualTo(address);
  }

  private static List<String> words(String text) {
    return text == null ? List.of() : List.of(text.split(" "));
  }
}
