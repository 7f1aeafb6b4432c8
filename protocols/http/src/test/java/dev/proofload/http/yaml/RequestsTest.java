package dev.proofload.http.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.store.Json;
import dev.proofload.testkit.Certificates;
import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Programs;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestsTest extends PlanFixture {
  @Test
  void aValueArrivesAsItselfInEveryPlace() {
    String value = "a b/c&d=\"é\"<\\+%41{x}${y}?#\n";
    settings.put("v", value);
    write("t.json", "{\"v\": \"${v}\", \"n\": ${random.4..4}}");
    once("""
            steps:
              - {get: "/p/${v}/a%20b?q=${v}", query: {r: ["${v}", 2]}}
              - {post: /, json: {v: "${v}", in: "<${v}>", literal: "$${v}", n: 1.50, zip: 007, no: ~}}
              - {post: /, form: {v: "${v}"}}
              - {post: /, body: '{"v": "${v}"}'}
              - {post: /, body_template: t.json}
              - {post: /, body: "<v>${v}</v>"}
            """)
        .assertPassed();
    assertThat(List.of(server.targets().getFirst().split("[/?&]")))
        .map(piece -> URLDecoder.decode(piece, UTF_8))
        .containsExactly("", "p", value, "a b", "q=" + value, "r=" + value, "r=2");
    String quoted = Json.MAPPER.writeValueAsString(value);
    assertThat(server.seen.get(1).body())
        .startsWith("{\"v\":" + quoted + ",\"in\":\"<a b")
        .endsWith("\"literal\":\"${v}\",\"n\":1.50,\"zip\":\"007\",\"no\":null}");
    assertThat(URLDecoder.decode(server.seen.get(2).body(), UTF_8)).isEqualTo("v=" + value);
    assertThat(server.seen.get(3).body()).isEqualTo("{\"v\": " + quoted + "}");
    assertThat(server.seen.get(4).body()).isEqualTo("{\"v\": " + quoted + ", \"n\": 4}");
    assertThat(server.seen.get(4).headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(server.seen.get(5).body()).startsWith("<v>a b/c&amp;d=&quot;é&quot;&lt;");
  }

  @Test
  void aSmallSavedNumberGoesBackWithoutAnExponent() {
    server.on("/wallet", "{\"fee\": 0.00000010}");
    once("""
            steps:
              - {get: /wallet, save: {fee: $.fee}}
              - get: /pay?fee=${fee}
            """)
        .assertPassed();
    assertThat(server.targets().getLast()).isEqualTo("/pay?fee=0.00000010");
  }

  @Test
  void savedValuesKeepTheirTypesAndTryShowsThem() {
    write("rows.csv", "qty\n3\n");
    server.on(
        "/json",
        "{\"big\": 9007199254740993, \"price\": 19.90, \"code\": \"42\", \"items\": [{\"on\": true}]}");
    server.on(
        "/page",
        it ->
            new EchoHttpServer.Answer(
                200, Map.of("Location", "/next/1?a=b"), "<a href=x>Go</a> n=77;"));
    List<String> trace = new ArrayList<>();
    read("""
            feeds: {row: rows.csv}
            steps:
              - get: /json
                expect: {status: 2xx, $.price: 19.9, $.items: [{on: true}], contains: big}
                save: {big: $.big, price: $.price, code: $.code, item: "$.items[?(@.on == true)]"}
              - get: /page
                expect: {css: a, regex: 'n=\\d', headers: {location: "/next/1?a=b"}}
                save: {a: {css: a}, href: {css: a, attr: href}, n: {regex: 'n=(\\d+)'}, next: {header: Location}}
              - post: ${next}
                json: ["${big}", "${price}", "${code}", "${item}", "${a} ${href}", "${n:number}", "${big:text}", "${row.qty}", "${row.qty:number}"]
            """)
        .tryOnce(trace::add)
        .assertPassed();
    assertThat(server.targets().getLast()).isEqualTo("/next/1?a=b");
    assertThat(server.seen.getLast().body())
        .isEqualTo(
            "[9007199254740993,19.90,\"42\",{\"on\":true},\"Go x\",77,\"9007199254740993\",\"3\",3]");
    assertThat(trace).contains("checked: $.price", "saved: price = 19.90", "saved: code = \"42\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          expect: {status: 201}      | HTTP 200
          expect: {$.a: 2}           | unexpected $.a
          expect: {$.b: 1}           | unexpected $.b
          expect: {contains: zebra}  | unexpected body
          expect: {css: div}         | unexpected div
          save: {b: $.b}             | cannot save b
          """)
  void anUnmetCheckFailsItsStepAndEndsTheIteration(String check, String kind) {
    server.on("/a", "{\"a\": 1}");
    Result result = once("steps: [{get: /a, " + check + "}, {get: /after}]");
    assertThat(result.step("GET /a").failed()).isEqualTo(1);
    assertThat(result.errors()).extracting(Result.ErrorCount::kind).containsExactly(kind);
    assertThat(server.targets()).containsExactly("/a");
  }

  @Test
  void untilPollsAndSavesFromTheLastReply() {
    AtomicInteger polls = new AtomicInteger();
    server.on(
        "/job",
        it -> {
          int n = polls.incrementAndGet();
          return new EchoHttpServer.Answer(
              n == 1 ? 404 : 200, Map.of(), n < 4 ? "{}" : "{\"state\": \"DONE\", \"n\": 4}");
        });
    Result result =
        once(
            """
            steps:
              - {name: job, get: /job, until: {status: 200, $.state: DONE, every: 1ms}, save: {n: $.n}}
              - {get: "/got/${n}", until: {contains: never, every: 1ms, timeout: 5ms}}
            """);
    assertThat(result.step("job poll").count()).isEqualTo(4);
    assertThat(result.step("job").failed()).isZero();
    assertThat(server.targets()).contains("/got/4");
    assertThat(result.errors())
        .extracting(e -> e.step() + ": " + e.kind())
        .containsExactly("until GET /got/{n}: timeout");
  }

  @Test
  void aPlanWideTokenIsSentOnceItIsSavedAndOnlyToTheBase() throws Exception {
    server.on("/login", "{\"token\": \"abc\"}");
    try (EchoHttpServer other = new EchoHttpServer()) {
      settings.put("other", other.url());
      once("""
              headers: {X-Fixed: "1"}
              auth: {bearer: "${token}"}
              start: [{post: /login, save: {token: $.token}}]
              steps:
                - get: /a
                - get: ${base}/b
                - {get: /c, auth: {basic: {user: ann, password: pw}}}
                - get: ${other}/d
              """)
          .assertPassed();
      assertThat(other.seen.getFirst().headers()).doesNotContainKey("Authorization");
    }
    assertThat(server.seen)
        .allMatch(it -> it.headers().containsKey("X-Fixed"))
        .extracting(it -> it.headers().getFirst("Authorization"))
        .containsExactly(null, "Bearer abc", "Bearer abc", "Basic YW5uOnB3");
  }

  @Test
  void aTextPartHasItsTypeInAMultipartOfTheGivenKind() {
    server.on("/one", "{\"n\": \"a\\\"b\"}");
    once("""
            steps:
              - {get: /one, save: {n: $.n}}
              - post: /up
                headers: {Content-Type: multipart/mixed; boundary=b}
                multipart:
                  meta: {value: '{"n": "${n}"}', type: application/json}
                  note: {value: hi}
            """)
        .assertPassed();
    assertThat(server.seen.get(1).headers().get("Content-Type"))
        .containsExactly("multipart/mixed; boundary=b");
    assertThat(server.seen.get(1).body())
        .isEqualTo(
            """
            --b
            Content-Disposition: attachment; name="meta"
            Content-Type: application/json

            {"n": "a\\"b"}
            --b
            Content-Disposition: attachment; name="note"

            hi
            --b--
            """
                .replace("\n", "\r\n"));
  }

  @Test
  void uploadsRedirectsAndRequestsAtOnce() {
    write("a.txt", "${as is}");
    server.on("/old", it -> new EchoHttpServer.Answer(302, Map.of("Location", "/new"), ""));
    server.on("/one", "{\"n\": 1}");
    Result result =
        once(
            """
            steps:
              - {post: /up, multipart: {title: hi, doc: {file: a.txt, filename: "${user.id}.txt"}}}
              - {url: /raw, method: propfind, body_file: a.txt}
              - {get: /old, redirects: 0}
              - {name: both, parallel: [{get: /one, save: {n: $.n}}, {get: /two}]}
              - get: /old?n=${n}
            """);
    result.assertPassed();
    assertThat(server.seen.get(0).body())
        .contains("name=\"title\"", "filename=\"0.txt\"", "${as is}");
    assertThat(server.seen.get(1).method() + server.seen.get(1).body())
        .isEqualTo("PROPFIND${as is}");
    assertThat(server.targets()).hasSize(7).endsWith("/old?n=1", "/new");
    assertThat(result.step("both").group()).isTrue();
  }

  @Test
  void clientCertificatesHttp2AndAProxyAreUsed() {
    String verifying =
        "ssl_client_certificate ca.pem; ssl_verify_client on; location / { return 200 '$server_protocol $ssl_client_verify'; }";
    try (Nginx nginx = Nginx.start("ssl http2", verifying)) {
      Certificates pem = nginx.certificates();
      once("""
              http: {http2: true, cacert: '%s', cert: '%s', key: '%s'}
              steps: [{get: '%s', expect: {contains: HTTP/2.0 SUCCESS}}]
              """
              .formatted(pem.ca(), pem.clientCert(), pem.clientKey(), nginx.url()))
          .assertPassed();
    }
    String closed = "http://127.0.0.1:" + Programs.freePort();
    Result result = once("http: {proxy: '" + closed + "'}\nsteps: [{get: /}]");
    assertThat(result.passed()).isFalse();
    assertThat(server.seen).isEmpty();
  }

  @Test
  void anUnreadBodyIsDroppedAndConnectionsCanBeNew() {
    server.on("/big", "x".repeat(5000));
    String options =
        "http: {max_body: 100, new_connection_per_iteration: true}\nload: {users: 1, iterations: 3}\n";
    read(options + "steps: [{get: /big, expect: {status: 200}}]").run().assertPassed();
    assertThat(server.seen)
        .hasSize(3)
        .extracting(EchoHttpServer.Seen::port)
        .doesNotHaveDuplicates();
    assertThat(once(options + "steps: [{get: /big, expect: {contains: x}}]").passed()).isFalse();
  }
}
