package dev.proofload.jdbc.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Probe;
import dev.proofload.Secrets;
import dev.proofload.jdbc.Database;
import dev.proofload.secrets.Redaction;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The load on a PostgreSQL database. */
record PostgresProbe(Database database) implements Probe {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(
          "(?s)(?i:jdbc:postgresql:)(//%s(?:,%s){0,20}/[\\p{L}\\w.$%%-]*)(?:\\?(.*))?"
              .formatted(HOST, HOST));

  /** The URL's query is taken out of it, since the driver logs a URL that it cannot read. */
  static PostgresProbe of(String spec, Map<String, String> environment) {
    Matcher parts = URL.matcher(spec);
    if (!parts.matches()) {
      throw new BadInput(
          "Write a database probe as in jdbc:postgresql://localhost:5432/shop?user=NAME, with the"
              + " password in PGPASSWORD or as &password=…. Only PostgreSQL can be watched.");
    }
    Database database =
        Database.at("jdbc:postgresql:" + parts.group(1))
            .timeout(Duration.ofSeconds(10))
            .property("ApplicationName", "proofload probe")
            .property("socketTimeout", "60");
    if (environment.containsKey("PGUSER")) {
      database = database.user(environment.get("PGUSER"));
    }
    if (environment.containsKey("PGPASSWORD")) {
      database = database.password(environment.get("PGPASSWORD"));
    }
    for (String pair : parts.group(2) == null ? new String[0] : parts.group(2).split("&", -1)) {
      String[] halves = pair.split("=", 2);
      database = database.property(halves[0], halves.length < 2 ? "" : decoded(halves[1]));
    }
    return new PostgresProbe(database);
  }

  @Override
  public boolean mayTimeMethods() {
    return false;
  }

  @Override
  public String name() {
    return database.url();
  }

  @Override
  public Sampler open() {
    try {
      return new PostgresSampler(database);
    } catch (SQLException e) {
      throw new BadInput("Cannot watch %s: %s".formatted(name(), e.getMessage()), e);
    }
  }

  @Override
  public Secrets secrets() {
    return secret ->
        database
            .properties()
            .forEach(
                (name, value) -> {
                  if (Redaction.isSecret(name)) {
                    secret.accept(name, value);
                  }
                });
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(10);
  }

  private static String decoded(String value) {
    return URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
