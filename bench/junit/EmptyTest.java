import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Does nothing, so all that an iteration takes is JUnit's lifecycle and our own. */
class EmptyTest {
  @BeforeEach
  void before() {}

  @Test
  void nothing() {}

  @AfterEach
  void after() {}
}
