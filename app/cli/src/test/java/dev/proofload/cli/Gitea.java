package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.store.Json;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A new Gitea on loopback that calls no other host, with the user ann and her repository demo. */
final class Gitea implements AutoCloseable {
  static final String PASSWORD = "correct-horse-7";

  /** Gitea refuses to run as root. */
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private static final String USER = ROOT ? "nobody" : System.getProperty("user.name");

  private final int port = Programs.freePort();
  private final HttpClient client = HttpClient.newHttpClient();
  private final Path program = program();
  private final Path folder;
  private final Process process;

  Gitea() throws Exception {
    folder = Files.createTempDirectory("proofload-gitea");
    Path settings = Files.writeString(folder.resolve("app.ini"), settings());
    var owner = folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER);
    Files.setOwner(folder, owner);
    Files.setOwner(settings, owner);
    run("migrate");
    run(
        "admin user create --username ann --email ann@example.test --must-change-password=false --password "
            + PASSWORD);
    process = start("web");
    try {
      BackgroundCommand.until(() -> !process.isAlive() || answers());
      send(request("/user/repos").POST(HttpRequest.BodyPublishers.ofString("{\"name\":\"demo\"}")));
    } catch (Exception e) {
      String log = log();
      close();
      throw new IllegalStateException(log, e);
    }
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** What its API says, as in {@code /repos/ann/demo/issues}. */
  JsonNode get(String path) throws IOException, InterruptedException {
    return send(request(path));
  }

  @Override
  public void close() {
    client.close();
    process.destroyForcibly().onExit().join();
    Programs.delete(folder);
  }

  private String settings() {
    return """
        RUN_USER = %s
        [server]
        HTTP_ADDR = 127.0.0.1
        HTTP_PORT = %s
        ROOT_URL = %s/
        OFFLINE_MODE = true
        DISABLE_SSH = true
        [database]
        DB_TYPE = sqlite3
        SQLITE_TIMEOUT = 20000
        [security]
        INSTALL_LOCK = true
        [picture]
        DISABLE_GRAVATAR = true
        ENABLE_FEDERATED_AVATAR = false
        [mailer]
        ENABLED = false
        [cron.update_checker]
        ENABLED = false
        """
        .formatted(USER, port, url());
  }

  private static Path program() {
    return Optional.ofNullable(System.getenv("GITEA"))
        .map(Path::of)
        .or(() -> Programs.find("gitea"))
        .orElseThrow(
            () ->
                new AssertionError(
                    "gitea is not on the PATH. Install it with `micromamba create -p DIR -c conda-forge gitea`, and set GITEA=DIR/bin/gitea."));
  }

  private void run(String words) throws IOException, InterruptedException {
    if (start(words).waitFor() != 0) {
      throw new IllegalStateException(log());
    }
  }

  private Process start(String words) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.addAll(List.of("" + program, "-w", "" + folder, "-c", "" + folder.resolve("app.ini")));
    command.addAll(List.of(words.split(" ")));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(Map.of("HOME", "" + folder, "USER", USER));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("gitea.log").toFile())
        .start();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("gitea.log"));
  }

  private boolean answers() throws InterruptedException {
    try {
      return get("/version").has("version");
    } catch (IOException notYet) {
      return false;
    }
  }

  private HttpRequest.Builder request(String path) {
    String login = Base64.getEncoder().encodeToString(("ann:" + PASSWORD).getBytes(UTF_8));
    return HttpRequest.newBuilder(URI.create(url() + "/api/v1" + path))
        .header("Authorization", "Basic " + login)
        .header("Content-Type", "application/json");
  }

  private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> reply = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() >= 300) {
      throw new IllegalStateException(reply + ": " + reply.body());
    }
    return Json.MAPPER.readTree(reply.body());
  }
}
