package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CurlImporterTest {
  /** Run by real curl too, so each must stay a plain request to URL. */
  private static final String COMMANDS =
      """
      curl -sS 'URL/a%20b/../c?x=1&y=%2F#part' -H 'X-Empty;' -H 'Accept:' -A agent -e URL/from
      curl -sXPUT URL -H "X-Quote: a\\"b'c" -H X-Two:1 -H 'X-Two: 2' -d a=1 -d 'b=x y' -b 'lang=en; n=1'
      curl -s URL/ansi --data-raw $'@{"a":"it\\'s\\\\n\\u00e9\\x21\\041"}\\r\\n' --compressed
      curl -s URL/bytes --data-binary $'\\xff\\xfe' -H 'Content-Type: application/octet-stream'
      curl -s URL/encoded --data-urlencode 'q=a b&c*~é' --data-urlencode '=x/y' --data-urlencode 'z z'
      curl -sG 'URL/get?a=1' -d b=2 --data-urlencode 'c=&' # a comment
      curl -s URL/json --json '{"a": [1, "${x}"]}' ; curl -sI URL/head -r 0-9
      curl -s URL/untyped -d '{"password":"hunter22"}' -u ann:hunter22 > /dev/null 2>&1
      curl -s URL/variable -H "Authorization: Bearer $TOKEN" -d "t=${TOKEN}x" | cat
      curl -s URL/form -F a=1 -F 'b="x;y"' --form-string 'c=@no;type=x' \\
        -F 'f=@FOLDER/up.txt;type=text/csv;filename=n.csv'
      curl -s URL/file --data-binary @FOLDER/up.txt
      curl -s 'URL/glob?a\\[b\\]=1' -X DELETE
      curl -s URL/moved -d ''
      """;

  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @Test
  void sendsWhatCurlSends() throws IOException {
    Programs.require("curl");
    Files.writeString(folder.resolve("up.txt"), "one\ntwo\n");
    server.on("POST /moved", 302, "", "Location: /not-followed");
    String commands = COMMANDS.replace("URL", server.url()).replace("FOLDER", folder.toString());
    Files.writeString(folder.resolve("mine.sh"), commands);
    Programs.run(
        folder,
        List.of(
            "env",
            "LC_ALL=C.UTF-8",
            "TOKEN=t0k",
            "no_proxy=*",
            "CURL_HOME=" + folder,
            "bash",
            "mine.sh"));
    List<StubServer.Seen> real = server.seen.stream().map(CurlImporterTest::comparable).toList();
    server.seen.clear();

    ImportedPlan plan = ImportedPlan.curl(commands.replace("\n", "\r\n"), folder);
    plan.replay(server, "TOKEN=t0k", "PASSWORD=hunter22");

    assertThat(real).hasSize(14);
    assertThat(server.seen.stream().map(CurlImporterTest::comparable))
        .containsExactlyElementsOf(real);
    assertThat(plan.text()).doesNotContain("hunter22");
  }

  /** Without what tells the two programs apart: their names, boundaries and lists of codings. */
  private static StubServer.Seen comparable(StubServer.Seen seen) {
    Map<String, String> headers = new TreeMap<>(seen.headers());
    String boundary =
        headers.getOrDefault("content-type", "").replaceFirst("^multipart.*boundary=|.*", "");
    headers.computeIfPresent(
        "user-agent", (name, value) -> value.replaceFirst("curl/.*", "proofload"));
    headers.computeIfPresent("accept-encoding", (name, value) -> "" + value.contains("gzip"));
    if (boundary.isEmpty()) {
      return new StubServer.Seen(seen.line(), headers, seen.body());
    }
    headers.keySet().removeAll(List.of("content-type", "content-length"));
    return new StubServer.Seen(seen.line(), headers, seen.body().replace(boundary, "B"));
  }

  @Test
  void readsWhatBrowsersCopyOnWindows() throws IOException {
    String newer =
        """
        curl ^"http://shop.test/a?x=1^&y=^%^2F^" ^
          -H ^"x-brand: ^\\^"A^\\^";v=^\\^"9^\\^"^" ^
          -b ^"lang=^%^22en^%^22^" ^
          --data-raw ^"^{^\\^"a^\\^":^\\^"1^^2 $x^\\^"^}^

        end^" &
        curl "http://shop.test/b" -H "x-old: say ""hi"" 5"%"" --data-binary "^{^\\^"n^\\^":^[1^]^}"
        """;

    ImportedPlan.curl("\ufeff" + newer.replace("\n", "\r\n"), folder).replay(server);

    assertThat(server.lines()).containsExactly("POST /a?x=1&y=%2F", "POST /b");
    assertThat(server.seen.getFirst().headers())
        .containsEntry("x-brand", "\"A\";v=\"9\"")
        .containsEntry("cookie", "lang=%22en%22");
    assertThat(server.seen.getLast().headers()).containsEntry("x-old", "say \"hi\" 5%");
    assertThat(server.seen)
        .extracting(StubServer.Seen::body)
        .containsExactly("{\"a\":\"1^2 $x\"}\nend", "{\"n\":[1]}");
  }

  @Test
  void namesFilesWithoutOpeningThemAndSendsNothing() throws IOException {
    ImportedPlan plan =
        ImportedPlan.curl(
            "$ curl -L " + server.url() + " -T /no/such/file --cacert /no/such.pem", folder);

    assertThat(plan.text())
        .contains(
            "put: /file", "body_file: /no/such/file", "cacert: /no/such.pem", "redirects: 50");
    assertThat(plan.summary()).contains("did not open");
    assertThat(server.seen).isEmpty();
  }

  @Test
  void oneCommandsHttp2DoesNotBreakAnothersPlainRequest() throws IOException {
    ImportedPlan plan =
        ImportedPlan.curl("curl --http2 https://x.test\ncurl http://x.test", folder);

    assertThat(plan.text()).doesNotContain("http2: true");
    assertThat(plan.summary()).contains("HTTP/1.1 throughout");
  }

  @Test
  void refusesWhatAPlanCannotSay() {
    Map.of(
            "--resolve x.test:80", "'x.test:80' is not HOST:PORT:ADDRESS",
            "--connect-to ::$NODE:80",
                "--resolve and --connect-to cannot be imported with a variable",
            "-F 'a=b;encoder=base64'", "A plan's part cannot have")
        .forEach(
            (option, cause) ->
                assertThatThrownBy(() -> ImportedPlan.curl("curl x.test \\\n " + option, folder))
                    .isInstanceOf(BadInput.class)
                    .hasMessageStartingWith("curl.txt:2: " + cause));
  }

  @Test
  void refusesCommandsThatSendOneHostToDifferentServers() throws Exception {
    for (String flag : List.of("--resolve x.test:80:%s", "--connect-to x.test:80:%s:81")) {
      String command = "curl x.test " + flag + "\n";
      String first = command.formatted("127.0.0.1");
      assertThat(ImportedPlan.curl(first + first, folder).summary()).contains("2 ");
      assertThatThrownBy(() -> ImportedPlan.curl(first + command.formatted("127.0.0.2"), folder))
          .isInstanceOf(BadInput.class)
          .hasMessageStartingWith("curl.txt:2: An earlier command sends x.test:80 to another");
    }
  }

  @Test
  void refusesWithTheLineAndTheCause() {
    Map.of(
            "curl x.test \\\n -H 'A: b", "2: A quote is never closed",
            "curl x.test \\\n", "2: The command is cut short",
            "curl x.test \\\n -H", "2: --header has no value",
            "curl x.test\n -H 'A: b'", "2: This is not a curl command",
            "Invoke-WebRequest -Uri x", "1: This is not a curl command",
            "curl x.test -d \"$(date)\"", "1: This needs another command's output",
            "curl x.test -H @headers.txt", "1: The command takes headers from a file",
            "curl x.test \\\n --heder a",
                "2: The option --heder cannot be imported. Did you mean 'header'?",
            "curl x.test?a=1&b=2", "1: An & outside quotes",
            "curl ftp://x.test", "1: A URL starts with ftp")
        .forEach(
            (text, cause) ->
                assertThatThrownBy(() -> ImportedPlan.curl(text, folder))
                    .isInstanceOf(BadInput.class)
                    .hasMessageStartingWith("curl.txt:" + cause));
    assertThat(folder).isEmptyDirectory();
  }
}
