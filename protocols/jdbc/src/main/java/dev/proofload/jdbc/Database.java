package dev.proofload.jdbc;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Secrets;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a database is, and how to log in to it.
 *
 * @param properties for the driver, {@code user} and {@code password} among them
 * @param timeout for each statement, until its last row is read
 */
public record Database(String url, Map<String, String> properties, Duration timeout)
    implements Plan.Option {
  private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w-]+:");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(?i)(?:password|pwd|secret|token)=([^&;]+)");

  /** As in {@code //user:password@host}, or Oracle's {@code thin:user/"password"@host}. */
  private static final Pattern URL_LOGIN =
      Pattern.compile(
          "jdbc:(?:[\\w-]+:){1,5}(?://[^:/@]+[:/]([^?;]+)|[^:/@]+/(?:\"([^\"]+)\"|([^?]+)))@");

  public Database {
    if (!SCHEME.matcher(url).lookingAt()) {
      throw new BadInput(
          "That is not a JDBC URL. Write it as in jdbc:postgresql://localhost:5432/shop.");
    }
    if (Durations.check("timeout", timeout).isZero()) {
      throw new BadInput("A timeout of 0 fails every statement. Give a time such as 30s.");
    }
    properties = Map.copyOf(properties);
  }

  public static Database at(String url) {
    return new Database(url, Map.of(), Duration.ofSeconds(30));
  }

  public Database user(String name) {
    return property("user", name);
  }

  public Database password(String password) {
    return property("password", password);
  }

  public Database property(String name, String value) {
    Map<String, String> more = new HashMap<>(properties);
    more.put(name, value);
    return new Database(url, more, timeout);
  }

  public Database timeout(Duration timeout) {
    return new Database(url, properties, timeout);
  }

  /** The driver for this URL, from the calling thread's context class loader. */
  public Driver driver() {
    // DriverManager would refuse a driver that this class's own loader cannot see.
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      try {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (SQLException e) {
        throw new BadInput("The driver cannot read the " + this + " URL.", e);
      }
    }
    throw new BadInput(
        isPostgres()
            ? "The URL is malformed. Write it as in jdbc:postgresql://localhost:5432/shop, and"
                + " give the user and password separately."
            : "No driver accepts this %s URL. Give the driver's jar with --classpath."
                .formatted(this));
  }

  public Connection connect() throws SQLException {
    Properties all = new Properties();
    if (isPostgres()) {
      all.put("ApplicationName", "proofload");
      all.put("escapeSyntaxCallMode", "callIfNoReturn");
      // From a statement's sixth run these would come in binary, and be spelled in another way.
      all.put(
          "binaryTransferDisable",
          "TIMETZ,POINT,BOX,INT2_ARRAY,INT4_ARRAY,INT8_ARRAY,OID_ARRAY,FLOAT4_ARRAY,FLOAT8_ARRAY,"
              + "VARCHAR_ARRAY,TEXT_ARRAY,BYTEA_ARRAY");
      all.put("loginTimeout", String.valueOf(Math.max(10, timeout.toSeconds())));
    }
    all.putAll(properties);
    return Objects.requireNonNull(driver().connect(url, all));
  }

  /** The passwords among the properties and in the URL. */
  public Secrets secrets() {
    return secret -> {
      properties.forEach(
          (name, value) -> {
            if (!name.equals("user")) {
              secret.accept(name, value);
            }
          });
      Stream.of(URL_PASSWORD, URL_LOGIN)
          .flatMap(pattern -> pattern.matcher(url).results())
          .flatMap(found -> IntStream.rangeClosed(1, found.groupCount()).mapToObj(found::group))
          .filter(Objects::nonNull)
          .forEach(password -> secret.accept("password", password));
    };
  }

  private boolean isPostgres() {
    return url.startsWith("jdbc:postgresql:");
  }

  /** The URL's scheme alone, since the rest may hold a password. */
  @Override
  public String toString() {
    return Text.plain(url.substring(0, url.indexOf(':', "jdbc:".length())));
  }
}
