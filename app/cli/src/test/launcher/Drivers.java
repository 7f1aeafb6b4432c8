import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.sql.Driver;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Passes if the use of {@code java.sql} loads the one JDBC driver that Proofload promises, and
 * Ignite is out of sight.
 */
public class Drivers implements Scenario {
  @Override
  public void run(User user) {
    List<String> drivers =
        ServiceLoader.load(Driver.class).stream().map(it -> it.get().getClass().getName()).toList();
    if (!drivers.equals(List.of("org.postgresql.Driver"))) {
      throw new Failure("wrong drivers", drivers.toString());
    }
    if (getClass().getResource("/org/apache/ignite/Ignite.class") != null) {
      throw new Failure("wrong class path", "Ignite is on it");
    }
  }
}
