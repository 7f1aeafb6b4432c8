package dev.proofload.cli;

import static dev.proofload.cli.StubProxy.reply;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.http.Http;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.Request;
import dev.proofload.http.Response;
import dev.proofload.testkit.Chromium;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Chromium and Proofload do the same things, and one server records what each sends. A case that
 * {@code differs} is a row of "Differences from a browser" in docs/guides/http.md.
 */
@Timeout(300)
class BrowserParityTest {
  private static final String SHOP = "www.shop.test";
  private static final String FETCH_EACH =
      """
      async urls => {
        for (const url of urls) await fetch(url, {mode: 'no-cors', credentials: 'include'});
      }""";
  private static final String FETCH =
      """
      ([method, body]) => fetch('/a/old', {method, body: body || null, headers: {
          Authorization: 'Bearer t', ...body && {'Content-Type': 'a/b', 'Content-Language': 'fr'}}})
        .then(reply => reply.status)""";
  private static final String SUBMIT =
      """
      ([enctype, acceptCharset, name, value, filename]) => new Promise(done => {
        document.body.innerHTML = '<iframe name=out></iframe><form method=post action=/form'
            + ' target=out><input type=hidden><input type=hidden name=last value=1></form>';
        const form = Object.assign(document.forms[0], {enctype, acceptCharset});
        if (filename) {
          const chosen = new DataTransfer();
          chosen.items.add(new File([value], filename, {type: 'text/plain'}));
          Object.assign(form[0], {name, type: 'file', files: chosen.files});
        } else {
          Object.assign(form[0], {name, value});
        }
        document.querySelector('iframe').onload = () => done();
        form.submit();
      })""";
  private static final String READ_PAGE =
      """
      () => new Promise(done => {
        const frame = Object.assign(document.createElement('iframe'), {src: '/page'});
        frame.onload = () => done(frame.contentDocument.querySelector('p').textContent);
        document.body.replaceChildren(frame);
      })""";
  private static final String READ_XML =
      """
      () => new Promise(done => {
        const request = new XMLHttpRequest();
        request.onload = () => done(request.responseXML.querySelector('p').textContent);
        request.open('GET', '/page');
        request.send();
      })""";

  private static StubProxy server;
  private static Chromium chromium;
  private static Page page;

  /** Each client starts on the host with no cookies, and returns what it read, if anything. */
  private record Case(
      String name,
      String host,
      Map<String, String> replies,
      Function<Page, Object> browser,
      Function<Http, Object> proofload,
      List<String> difference) {

    /** The two outcomes hold these texts, and are not the same. */
    Case differs(String inBrowser, String inProofload) {
      return new Case(name, host, replies, browser, proofload, List.of(inBrowser, inProofload));
    }
  }

  @BeforeAll
  static void start() throws IOException {
    server = new StubProxy();
    chromium =
        Chromium.start("--proxy-server=" + url("127.0.0.1"), "--proxy-bypass-list=<-loopback>");
    page = chromium.page();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
    if (chromium != null) {
      chromium.close();
    }
  }

  @Test
  void cookies() {
    List<Case> cases = new ArrayList<>();
    """
    a=1
    a=1; Path=/
    a=1; Path=/cart/
    a=1; Path=/car
    a=1; Path=nonsense
    a=1; Path=/none; PATH = /
    a=1; Path="/"
    a=1; Path=/; Domain=shop.test
    a=1; Path=/; Domain=.SHOP.test
    a=1; Path=/; Domain=api.shop.test
    a=1; Path=/; Domain=other.test
    a=1; Path=/; Domain=test
    a=1; Path=/; Domain=
    a=1; Path=/; Domain=shop.test:80
    a=1; Path=/ | a=2; Path=/; Domain=www.shop.test
    a=1; Path=/ | a=2; Path=/cart | b=3; Path=/
    a=1 | a=2
    a=1 | A=2
    a=1 | a=; Max-Age=0
    a=1 | a=gone; Expires=Thu, 01-Jan-1970 00:00:01 GMT
    a=1 | a=gone; Path=/; Max-Age=0
    a=1; Max-Age=-1
    a=1; Max-Age=soon
    a=1; Max-Age=99999999999999999999
    a=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:01 GMT
    a=1; Expires=never
    a=1; Expires=Sat, 01 Jan 2000 01:00:00 GMT
    a=1; Expires=Fri, 31 Dec 1999 23:00:00 GMT
    a=1; Expires=Fri, 31 Dec 9999 23:59:59 GMT
    a=1; Secure
    a=1; HttpOnly; SameSite=Strict; Unknown=1;;
    a = 1 2 ; Path=/
    a="x y"
    a="x;y"
    a="open
    a={"k":[1,2],"l":"="}
    a=1, b=2
    a=caf\u00c3\u00a9
    a[b] c=1
    a=
    bare
    =1
    =
    __Secure-a=1
    """
        .lines()
        .forEach(line -> cases.add(cookie(SHOP, line)));
    cases.add(cookie(SHOP, "a=1; SameSite=None").differs("/cart/x", "[Cookie: a=1]"));
    cases.add(cookie(SHOP, "a=" + "x".repeat(5000)).differs("/cart/x", "xx]"));
    cases.add(cookie(SHOP, "a=1 | b=2 | a=3").differs("b=2; a=3]", "a=3; b=2]"));
    cases.add(cookie("www.shop.co.uk", "a=1; Domain=co.uk").differs("/cart/x", "[Cookie: a=1]"));
    for (String host : List.of("localhost", "app.localhost", "127.0.0.1", "[::1]")) {
      cases.add(cookie(host, "a=1; Secure | b=2; Secure; SameSite=None"));
      cases.add(cookie(host, "a=1; Domain=localhost | b=2; Domain=127.0.0.1 | c=3; Domain=0.0.1"));
      cases.add(cookie(host, "__Secure-a=1; Secure | __secure-b=2 | __Host-c=3; Secure; Path=/"));
      cases.add(cookie(host, "__Host-a=1; Secure | __Host-b=2; Path=/"));
    }
    cases.add(cookie("localhost", "a=1 | a=2; Domain=localhost"));
    cases.add(cookie("app.localhost", "__Host-a=1; Secure; Path=/; Domain=app.localhost"));
    compare(cases);
  }

  /** Sets cookies, by a server whose clock says 2000, and then visits places that may get them. */
  private static Case cookie(String host, String cookies) {
    String headers =
        Stream.of(cookies.split(" \\| ", -1))
            .collect(Collectors.joining("\r\nSet-Cookie: ", "Set-Cookie: ", ""));
    List<String> urls = new ArrayList<>(List.of(url(host) + "/cart/set", url(host) + "/"));
    if (host.equals(SHOP)) {
      urls.addAll(List.of(url("api.shop.test") + "/cart/x", url("x." + SHOP) + "/cart"));
    }
    urls.add(url(host) + "/cart/x");
    return new Case(
        host + " sets " + cookies,
        host,
        Map.of("/cart/set", reply(200, "Date: Sat, 01 Jan 2000 00:00:00 GMT\r\n" + headers, "")),
        tab -> tab.evaluate(FETCH_EACH, urls),
        http -> {
          urls.forEach(url -> http.get(url).send());
          return null;
        },
        List.of());
  }

  @Test
  void redirects() {
    List<Case> cases = new ArrayList<>();
    for (int status : List.of(300, 301, 302, 303, 307, 308)) {
      for (String method : List.of("GET", "POST", "PUT", "PATCH", "DELETE")) {
        cases.add(redirect(method, status, "/new"));
      }
    }
    """
    new
    ../../../new/.
    ./b/../new?x=/../y#part
    /new//twice
    /a b?c d
    /caf\u00c3\u00a9?q=\u00c3\u00a9
    /caf\u00e9?q=\u00e9
    /%7euser/%2F?a=%zz
    //www.shop.test:PORT/new
    HTTP://WWW.Shop.test:PORT
    http://www.shop.test:PORT?x=1
    http://www.shop.test:PORT/b/../new

    """
        .lines()
        .map(location -> redirect("GET", 302, location))
        .map(one -> one.name().contains("%zz") ? one.differs("%zz", "%25zz") : one)
        .forEach(cases::add);
    cases.add(redirect("GET", 302, "/new?a={b|c}").differs("{b|c}", "%7Bb%7Cc%7D"));
    compare(cases);
  }

  private static Case redirect(String method, int status, String location) {
    String body = method.equals("GET") ? "" : "data";
    return new Case(
        "%s gets %s to %s".formatted(method, status, location),
        SHOP,
        Map.of("/a/old", reply(status, "Set-Cookie: a=1; Path=/\r\nLocation: " + location, "")),
        tab -> tab.evaluate(FETCH, List.of(method, body)),
        http -> {
          Request request = http.request(method, "/a/old").bearer("t");
          if (!body.isEmpty()) {
            request.body(body).header("Content-Type", "a/b").header("Content-Language", "fr");
          }
          return request.send().status();
        },
        List.of());
  }

  @Test
  void forms() {
    compare(
        List.of(
            form("UTF-8", "a&b=", "1+1=2&%41/?#\"'"),
            form("UTF-8", "é", "€😀"),
            form("UTF-8", "empty", ""),
            form("ISO-8859-1", "é", "café"),
            form("windows-1251", "q", "да"),
            form("Shift_JIS", "q", "日本"),
            form("UTF-8", "a", "b c~*").differs("b+c%7E*&last=1", "b%20c~%2A&last=1"),
            form("UTF-8", "a", "b\nc").differs("b%0D%0Ac&last=1", "b%0Ac&last=1"),
            form("ISO-8859-1", "a", "日").differs("%26%2326085%3B&last=1", "bad value"),
            multipart("a", "b c\r\n--d", ""),
            multipart("é \"q\" \\", "€😀", ""),
            multipart("empty", "", ""),
            multipart("doc", "one\ntwo é", "a.txt"),
            multipart("doc", "", "é \"q\";\\.txt")));
  }

  private static Case form(String charset, String name, String value) {
    String type = "application/x-www-form-urlencoded";
    return submit(
        List.of(type, charset, name, value, ""),
        request ->
            request
                .header("Content-Type", type + "; charset=" + charset)
                .form(name, value)
                .form("last", 1));
  }

  private static Case multipart(String name, String value, String filename) {
    return submit(
        List.of("multipart/form-data", "UTF-8", name, value, filename),
        request ->
            (filename.isEmpty()
                    ? request.part(name, value)
                    : request.file(name, filename, "text/plain", value.getBytes(UTF_8)))
                .part("last", 1));
  }

  private static Case submit(List<String> form, Function<Request, Request> fill) {
    return new Case(
        "form " + form,
        SHOP,
        Map.of(),
        tab -> tab.evaluate(SUBMIT, form),
        http -> {
          fill.apply(http.post("/form")).send();
          return null;
        },
        List.of());
  }

  @Test
  void charsets() {
    String equiv = "<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>";
    String script = "<script>" + "/**/".repeat(500) + "</script>";
    String xml = "<?xml version='1.0' encoding='windows-1251'?>";
    compare(
        List.of(
            text("text/html; charset=utf-8", "<p>é€😀</p>", "UTF-8"),
            text("text/html;CHARSET=\"ISO-8859-1\";x=y", "<p>café</p>", "ISO-8859-1"),
            text("text/html", "<meta charset=windows-1251><p>да</p>", "windows-1251"),
            text("text/html", "<meta charset='Shift_JIS'><p>日本</p>", "Shift_JIS"),
            text("text/html", equiv + "<p>да</p>", "KOI8-R"),
            text("text/html", script + "<meta charset=koi8-r><p>да</p>", "KOI8-R"),
            text(
                "text/html",
                "<!-- <meta charset=koi8-r> --><meta charset=utf-8><p>да</p>",
                "UTF-8"),
            text("text/html; charset=utf-8", "<meta charset=koi8-r><p>да</p>", "UTF-8"),
            text("text/html; charset=nonsense", "<meta charset=koi8-r><p>да</p>", "KOI8-R"),
            text("text/html", "\ufeff<p>да</p>", "UTF-16LE"),
            text("text/html; charset=koi8-r", "\ufeff<p>да</p>", "UTF-8"),
            text("application/xml", xml + "<p>да</p>", "windows-1251"),
            text("application/soap+xml; charset=utf-8", xml + "<p>да</p>", "UTF-8"),
            text("text/xml", "<p>да</p>", "UTF-8"),
            text("text/html; charset=utf-8\r\nContent-Encoding: none", "<p>é</p>", "UTF-8"),
            text("text/html; charset=utf-8\r\nContent-Encoding: UTF-8", "<p>é</p>", "UTF-8"),
            text("text/html; charset=iso-8859-1", "<p>€</p>", "windows-1252")
                .differs("€", "\u0080"),
            text("text/html", "<p>café crème</p>", "windows-1252").differs("ème", "\ufffdme")));
  }

  /** A selector and a pattern must both read what the browser shows. */
  private static Case text(String type, String document, String charset) {
    String body = new String(document.getBytes(Charset.forName(charset)), ISO_8859_1);
    return new Case(
        "%s in %s: %.60s".formatted(type, charset, document),
        SHOP,
        Map.of("/page", reply(200, "Content-Type: " + type, body)),
        tab -> tab.evaluate(type.contains("xml") ? READ_XML : READ_PAGE),
        http -> {
          Response response = http.get("/page").send();
          return Stream.of(response.css("p"), response.regex("<p>(.*)</p>"))
              .distinct()
              .collect(Collectors.joining(" or "));
        },
        List.of());
  }

  private static void compare(List<Case> cases) {
    List<String> ours = inProofload(cases);
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < cases.size(); i++) {
      Case one = cases.get(i);
      String theirs = inBrowser(one);
      if (one.difference().isEmpty()) {
        softly.assertThat(ours.get(i)).as(one.name()).contains("http://").isEqualTo(theirs);
      } else {
        softly.assertThat(theirs).as(one.name()).contains(one.difference().getFirst());
        softly.assertThat(ours.get(i)).as(one.name()).contains(one.difference().getLast());
        softly.assertThat(ours.get(i)).as(one.name()).isNotEqualTo(theirs);
      }
    }
    softly.assertAll();
  }

  private static String inBrowser(Case one) {
    if (!page.url().startsWith(url(one.host()))) {
      page.navigate(url(one.host()));
    }
    page.context().clearCookies();
    server.serve(one.replies());
    return outcome(one.browser().apply(page));
  }

  private static List<String> inProofload(List<Case> cases) {
    List<String> outcomes = new ArrayList<>();
    Scenario scenario =
        user -> {
          for (Case one : cases) {
            server.serve(one.replies());
            try {
              outcomes.add(
                  outcome(one.proofload().apply(Http.of(user, url(one.host())).clearCookies())));
            } catch (Failure failed) {
              outcomes.add(outcome(failed.kind()));
            }
          }
        };
    Result result =
        Plan.of("parity", () -> scenario, Load.iterations(1, 1))
            .using(HttpOptions.defaults().proxy(url("127.0.0.1")))
            .run();
    assertThat(outcomes).as("errors: %s", result.errors()).hasSameSizeAs(cases);
    return outcomes;
  }

  /** A browser's form never names its charset, which is how Proofload is told of it. */
  private static String outcome(Object read) {
    return String.join("\n", server.requests()).replaceAll("(urlencoded); charset=[^]]*", "$1")
        + (read == null ? "" : "\nread: " + read);
  }

  private static String url(String host) {
    return "http://" + host + ":" + server.port();
  }
}
