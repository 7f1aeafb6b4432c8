package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.cli.RecordingServer.Seen;
import dev.proofload.plan.PlanFile;
import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Option;

/** Real curl, the HTTP flags and an imported plan each send to one server, and must send alike. */
class CurlDifferentialTest {
  /**
   * Who takes the arguments, the arguments, and curl's own where they differ on purpose. $URL is
   * the server, $TLS and $H2C are nginx in front of it, and $PEM holds the certificates. A "noted"
   * case is of options that an import does without, and must say so.
   */
  private static final String CASES =
      """
      both   | '$URL/a%20b/c?x=1&y=%2F#part'
      both   | -X DELETE $URL/x
      both   | -X POST $URL
      both   | --request PROPFIND -d '<a/>' $URL
      both   | -d a=1 --data 'b=x y&c=é' $URL
      both   | -d '' $URL
      both   | -d '{"a": [1, 2.50]}' -H 'content-type: application/json' $URL
      both   | -d a=1 -H 'Content-Type:' $URL
      both   | -d @$DIR/line.bin $URL
      both   | -d @$DIR/up.txt $URL | --data-binary @$DIR/up.txt $URL
      both   | -H 'X-A: 1' --header x-a:2 -H 'X-Empty;' -H 'X-None:' -H 'X-Text: a: b; c' $URL
      both   | -H 'Host: shop.test' -H 'User-Agent: mine' -H 'Accept: text/csv' $URL
      run    | -H 'User-Agent:' $URL
      both   | -u ann:hunter22 $URL
      both   | http://ann:hunter22@127.0.0.1:$PORT/
      both   | -u ann:hunter22 http://bob:other@127.0.0.1:$PORT/
      both   | -u ann:other -H 'Authorization: Bearer hunter22' $URL
      both   | --compressed $URL
      run    | --compressed -H 'Accept-Encoding:' $URL
      both   | -k $TLS
      both   | --insecure --http2 -d a=1 $TLS
      both   | --cacert $PEM/ca.pem --cert $PEM/client.pem --key $PEM/client.key $TLS
      run    | -k --cert $PEM/client.pem --key $PEM/locked.key --pass hunter22 $TLS
      import | -k -E $PEM/client.pem --key $PEM/client.key --http2 --http1.1 $TLS
      import | --http2 $URL
      import | --http2-prior-knowledge $H2C
      run    | --http2 $H2C | --http2-prior-knowledge $H2C
      run    | -k --http2-connections 2 $TLS | -k --http2 $TLS
      both   | --resolve shop.test:$PORT:127.0.0.1 http://shop.test:$PORT/
      both   | -k --resolve '*:$SSL:127.0.0.1' https://shop.test:$SSL/
      both   | --connect-to shop.test:80:127.0.0.1:$PORT --connect-to ::127.0.0.1:$SSL http://shop.test/
      both   | -k --connect-to ::node.test:$SSL --resolve node.test:$SSL:127.0.0.1 https://shop.test/
      run    | -x $URL http://shop.test/a
      run    | --proxy ann:hunter22@127.0.0.1:$PORT http://shop.test/a
      run    | -x $URL --connect-to ::node.test:81 http://shop.test/a
      run    | -x socks5://127.0.0.1:$PORT http://shop.test/ | -x socks5h://127.0.0.1:$PORT http://shop.test/
      run    | -x socks5://127.0.0.1:$PORT --resolve shop.test:80:127.0.0.2 http://shop.test/
      run    | -d a=1 $URL/moved/302 | -L -d a=1 $URL/moved/302
      run    | --max-redirs 0 $URL/moved/302
      run    | --timeout 9s $URL | -m 9 $URL
      import | $URL/moved/302
      import | -L --max-redirs 1 -m 9 -d a=1 $URL/moved/307
      import | --location-trusted -u ann:hunter22 $URL/moved/301
      import | --url $URL/a/../b $URL/c
      import | --path-as-is $URL/a/../b
      import | -g '$URL/a?b[1-2]=3'
      import | -A mine -e $URL/from -b a=1 -r 0-9 --oauth2-bearer hunter22 $URL
      import | -I -r 5 $URL
      import | -G -d a=1 --data-urlencode 'b=x&y' '$URL/?z=0'
      import | --url-query 'a=b&c' --url-query +d=%26 $URL
      import | --data-ascii a=1 --data-raw @b --data-binary c $URL
      import | --json '{"a":' --json ' 1}' $URL
      import | -H 'Content-Type: a/b' -T $DIR/up.txt $URL/ $URL/second
      import | -T $DIR/up.txt $URL | -H 'Content-Type: text/plain' -T $DIR/up.txt $URL
      import | -H 'Content-Type: a/b' -T $DIR/up.txt -T $DIR/line.bin $URL/one $URL/two
      import | -F 'meta={};type=application/json' -F a=1 --form-string 'b=@c;type=d' $URL
      import | -F 'meta={"a": "b"};type=application/json' -F 'b=é;type=text/plain;charset=utf-8' $URL
      import | -F a=@$DIR/up.txt -F b=@$DIR/line.bin -F 'c=@$DIR/line.bin;filename=c.json' $URL
      import | -F 'a=@$DIR/up.txt;filename=a.csv' -F 'b=text;filename=b.html' $URL
      import | -H 'Content-Type: multipart/mixed' -F a=1 $URL
      import | -q -s -S -v -i -f --fail-early -# -N -6 -4 -o out --output-dir . --create-dirs -w x $URL
      import | --fail-with-body --no-progress-meter -O -J -R -Z -D head -c jar --stderr err $URL/name
      import | --trace log --trace-ascii log --trace-time --basic --raw --tcp-nodelay --noproxy '*' $URL
      import | --no-keepalive --keepalive-time 9 --styled-output --no-styled-output --no-sessionid $URL
      import | -k -1 --tlsv1.2 --tlsv1.3 --ssl-no-revoke --ssl-revoke-best-effort $TLS
      import | --show-headers $URL | -i $URL
      noted  | --connect-timeout 1 --retry 1 --retry-delay 1 --retry-max-time 1 --retry-all-errors $URL | $URL
      noted  | --retry-connrefused --limit-rate 1k --http1.0 --http3 --http3-only --interface lo $URL | $URL
      noted  | --proxy $URL --proxy-user a:b --proxy-insecure --max-filesize 9 --ciphers x $URL | $URL
      noted  | --tls-max 1.2 --capath . --cert-type PEM --key-type PEM --speed-time 1 $URL | $URL
      noted  | --speed-limit 1 --post301 --post302 --post303 --expect100-timeout 1 --tr-encoding $URL | $URL
      """;

  private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");
  private static final Pattern VARIABLE = Pattern.compile("\\$([A-Z0-9]+)");
  private static final Pattern SECRET = Pattern.compile("\\$\\{env\\.(\\w+)");

  record Case(String kind, String ours, String curls) {
    boolean isFor(String client) {
      return kind.equals("both") || kind.replace("noted", "import").equals(client);
    }
  }

  @TempDir static Path folder;
  @AutoClose static RecordingServer server;
  @AutoClose static Nginx tls;
  @AutoClose static Nginx h2c;
  private static Map<String, Object> variables;

  @BeforeAll
  static void start() throws IOException {
    server = new RecordingServer();
    String url = "http://127.0.0.1:" + server.port();
    String front =
        """
        location / {
          proxy_pass %s;
          proxy_set_header Host $http_host;
          proxy_set_header X-Connection '$server_protocol $ssl_server_name $ssl_client_s_dn';
        }
        """
            .formatted(url);
    tls =
        Nginx.start(
            "ssl http2", "ssl_client_certificate ca.pem; ssl_verify_client optional;" + front);
    h2c = Nginx.start("http2", front);
    String lock = " pkcs8 -topk8 -v2 aes256 -in client.key -out locked.key -passout pass:hunter22";
    Programs.run(tls.folder(), List.of(("openssl" + lock).split(" ")));
    Files.writeString(folder.resolve("up.txt"), "one\ntwo\n");
    Files.write(folder.resolve("line.bin"), new byte[] {'a', -1, '&'});
    variables =
        Map.of(
            "URL",
            url,
            "PORT",
            server.port(),
            "TLS",
            tls.url(),
            "SSL",
            tls.port(),
            "H2C",
            h2c.url(),
            "PEM",
            tls.folder(),
            "DIR",
            folder);
  }

  static Stream<Case> cases() {
    return CASES
        .lines()
        .map(line -> line.split(" +\\| "))
        .map(cells -> new Case(cells[0], cells[1], cells[cells.length - 1]));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void sendsWhatCurlSends(Case one, @TempDir Path own) throws IOException {
    List<Seen> real = sentByCurl(one.curls, own);
    assertThat(real).isNotEmpty();
    if (one.isFor("import")) {
      assertThat(sentByImport(one, own)).as("import curl").isEqualTo(real);
    }
    if (one.isFor("run")) {
      CommandOutcome outcome = CommandOutcome.of("try", words(one.ours).toArray());
      assertThat(outcome.status()).as(outcome.toString()).isZero();
      // The flags send no Accept, which means the same.
      real.forEach(seen -> seen.headers().remove("accept", "*/*"));
      assertThat(sent()).as("the flags").isEqualTo(real);
    }
  }

  @Test
  void everyFlagHasACase() throws ReflectiveOperationException {
    Set<String> covered = flagsOf("run");
    assertThat(Class.forName("dev.proofload.cli.options.HttpFlags").getDeclaredFields())
        .filteredOn(field -> field.isAnnotationPresent(Option.class))
        .isNotEmpty()
        .allSatisfy(
            field -> assertThat(covered).contains(field.getAnnotation(Option.class).names()));
  }

  @Test
  void everyOptionOfAnImportHasACase() throws ReflectiveOperationException {
    Map<?, ?> letters = importersTable("SHORT_NAMES");
    Set<Object> covered = new HashSet<>();
    flagsOf("import")
        .forEach(
            flag ->
                covered.add(flag.length() == 2 ? letters.get(flag.charAt(1)) : flag.substring(2)));
    assertThat(covered).containsAll(importersTable("TAKES_VALUE").keySet());
  }

  private static Map<?, ?> importersTable(String name) throws ReflectiveOperationException {
    Field table = Class.forName("dev.proofload.importers.curl.CurlOptions").getDeclaredField(name);
    table.setAccessible(true);
    return (Map<?, ?>) table.get(null);
  }

  private static Set<String> flagsOf(String client) {
    return cases()
        .filter(one -> one.isFor(client))
        .flatMap(one -> words(one.ours).stream())
        .filter(word -> word.startsWith("-"))
        .collect(Collectors.toSet());
  }

  /** With no settings of the user's, and with HTTP/2 off unless it is asked for. */
  private static List<Seen> sentByCurl(String arguments, Path own) throws IOException {
    String curl = Programs.require("curl").toString();
    server.seen.clear();
    // A script keeps its UTF-8 in any locale.
    Files.writeString(own.resolve("curl.sh"), curl + " -q -sS --http1.1 " + filled(arguments));
    Programs.run(own, List.of("env", "-i", "/bin/sh", "curl.sh"));
    return sent();
  }

  private static List<Seen> sentByImport(Case one, Path own) throws IOException {
    Path command = Files.writeString(own.resolve("curl.txt"), "curl " + filled(one.ours));
    Path plan = own.resolve("plan.yaml");
    CommandOutcome outcome = CommandOutcome.of("import curl", command, "--out", plan);
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    String text = Files.readString(plan);
    if (one.kind.equals("noted")) {
      assertThat(words(one.ours))
          .filteredOn(word -> word.startsWith("--"))
          .allSatisfy(flag -> assertThat(text).contains("does without curl's " + flag + "."));
    }
    Map<String, String> secrets = new HashMap<>();
    SECRET.matcher(text).results().forEach(name -> secrets.put(name.group(1), "hunter22"));
    PlanFile.at(plan).environment(secrets).read().tryOnce(line -> {}).assertPassed();
    return sent();
  }

  private static List<Seen> sent() {
    List<Seen> all = server.seen.stream().map(CurlDifferentialTest::comparable).toList();
    server.seen.clear();
    return all;
  }

  /** Without the differences that docs/guides/http.md lists. */
  private static Seen comparable(Seen seen) {
    Map<String, String> headers = new TreeMap<>(seen.headers());
    headers.computeIfPresent(
        "user-agent", (name, value) -> value.replaceFirst("curl/.*", "proofload"));
    headers.computeIfPresent("accept-encoding", (name, value) -> "gzip: " + value.contains("gzip"));
    headers.remove("content-length", "0");
    headers.remove("expect", "100-continue");
    headers.remove("proxy-connection");
    if (headers.remove("upgrade", "h2c")) {
      headers.keySet().removeAll(List.of("connection", "http2-settings"));
    }
    String[] type = headers.getOrDefault("content-type", "").split("; boundary=", -1);
    if (type.length == 1) {
      return new Seen(seen.line(), headers, seen.body());
    }
    headers.put("content-type", type[0]);
    headers.remove("content-length");
    return new Seen(seen.line(), headers, seen.body().replace(type[1], "BOUNDARY"));
  }

  private static String filled(String text) {
    return VARIABLE.matcher(text).replaceAll(name -> variables.get(name.group(1)).toString());
  }

  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    WORD.matcher(filled(text))
        .results()
        .forEach(word -> words.add(word.group(word.group(1) == null ? 2 : 1)));
    return words;
  }
}
