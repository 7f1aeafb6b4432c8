package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.testkit.Certificates;
import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A URL as the target, against nginx. */
class UrlTest {
  @TempDir Path folder;

  @Test
  void theCountIsNginxsOwn() {
    try (Nginx nginx = Nginx.start()) {
      CommandOutcome outcome =
          CommandOutcome.of("run --users 64 --iterations 50 --json --out", folder, nginx.url());
      assertThat(outcome.status()).isZero();
      assertThat(outcome.result().step("GET /").count())
          .isEqualTo(3200)
          .isEqualTo(nginx.requests());
    }
  }

  @Test
  void sendsWhatCurlsFlagsSay() throws IOException {
    Path body = Files.writeString(folder.resolve("body"), "b=22");
    String echo =
        "$request_method $request_uri $http_x_shop $remote_user $content_type $content_length";
    try (Nginx nginx = Nginx.start("default_type text/plain; return 200 '" + echo + "';")) {
      String url = nginx.url() + "/a/{b}?c=d";
      assertThat(
              CommandOutcome.of("try -H X-Shop:north -u ann:hunter2 -d a=1 -d", "@" + body, url)
                  .out())
          .contains("POST /a/%7Bb%7D?c=d north ann application/x-www-form-urlencoded 8")
          .doesNotContain("hunter2");
      assertThat(CommandOutcome.of("try -X PUT -d {} -H content-type:application/json", url).out())
          .containsPattern("PUT /a/\\S+ +application/json 2");
    }
  }

  @Test
  void speaksHttp2WithAClientCertificate() {
    String directives =
        "ssl_client_certificate ca.pem; ssl_verify_client on; default_type text/plain;"
            + " return 200 '$server_protocol for $ssl_client_s_dn';";
    try (Nginx nginx = Nginx.start("ssl http2", directives)) {
      Certificates pem = nginx.certificates();
      String client =
          "try %s --cert %s --key %s".formatted(nginx.url(), pem.clientCert(), pem.clientKey());
      assertThat(CommandOutcome.of(client, "--http2", "--cacert", pem.ca()).out())
          .contains("HTTP/2.0 for CN=client");
      assertThat(CommandOutcome.of(client, "-k", "--http2-connections", "4").out())
          .contains("HTTP/2.0 for");
      assertThat(CommandOutcome.of(client, "-k").out()).contains("HTTP/1.1 for CN=client");
      CommandOutcome untrusted = CommandOutcome.of(client);
      assertThat(untrusted.status()).isEqualTo(1);
      assertThat(untrusted.out()).contains("--cacert");
    }
  }

  @Test
  void goesThroughAProxy() {
    try (Nginx proxy = Nginx.start("default_type text/plain; return 200 'asked for $request';")) {
      String url = "http://127.0.0.1:" + Programs.freePort() + "/a";
      assertThat(CommandOutcome.of("try --proxy", proxy.url(), url).out())
          .contains("asked for GET " + url);
    }
  }

  @Test
  void aClosedPortIsOneKindOfError() {
    String address = "127.0.0.1:" + Programs.freePort();
    CommandOutcome outcome =
        CommandOutcome.of("run --iterations 20 --json --out", folder, "http://" + address);
    assertThat(outcome.status()).isEqualTo(1);
    Result result = outcome.result();
    assertThat(result.errors()).singleElement().matches(error -> error.count() == 200);
    assertThat(result.errors().getFirst().sample()).contains(address);
    assertThat(outcome.err().lines()).hasSizeLessThan(30);
  }

  @Test
  void noSecretFromAFlagReachesTheFolderEvenIfTheServerEchoesIt() throws IOException {
    String echo = "$uri $args $http_x_key $http_cookie $http_authorization SECRET-body";
    try (Nginx nginx = Nginx.start("default_type text/plain; return 403 '" + echo + "';")) {
      CommandOutcome outcome =
          CommandOutcome.of(
              "run --users 1 --iterations 2 -H X-Key:SECRET-header -H Cookie:id=SECRET-cookie"
                  + " -d pin=SECRET-body --label db=postgres://ann:SECRET-label@db --out",
              folder,
              nginx.url().replace("://", "://ann:SECRET-login@")
                  + "/a/SECRETpath7Hq2Lm9Xz4Tb8?key=SECRET-query");
      assertThat(outcome.out()).contains("HTTP 403").doesNotContain("SECRET");
      assertThat(outcome.err())
          .contains("POST " + nginx.url() + "/a/***:")
          .doesNotContain("SECRET");
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .hasSize(5)
          .allSatisfy(
              file ->
                  assertThat(file).content().doesNotContain("SECRET", "YW5uOlNFQ1JFVC1sb2dpbg"));
    }
  }
}
