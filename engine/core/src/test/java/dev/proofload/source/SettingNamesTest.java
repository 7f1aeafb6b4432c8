package dev.proofload.source;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingNamesTest {
  @TempDir Path folder;

  private SettingNames of(String body) throws IOException {
    UserClass code =
        UserClass.compile(
            Files.writeString(
                folder.resolve("Buy.java"),
                """
                import dev.proofload.*;
                public class Buy implements Scenario {
                  long wide = 1234567890123L;
                  public void run(User user) { %s }
                }
                """
                    .formatted(body)));
    return SettingNames.of(code.plan(Load.byDefault()), code.type());
  }

  @Test
  void namesInTheCodeAndItsHelpersAreAcceptedAndOthersRefused() throws IOException {
    Files.writeString(
        folder.resolve("Config.java"),
        "class Config { static String db(dev.proofload.User u) { return u.setting(\"db\"); } }");
    SettingNames names =
        of(
            """
            user.setting("base", "http://localhost");
            user.step("a", () -> user.setting("host" + user.id()));
            Config.db(user);
            """);

    assertThatCode(() -> names.check(List.of("base", "host3", "db"))).doesNotThrowAnyException();
    assertThatThrownBy(() -> names.check(List.of("db", "Base")))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("'Base'. Did you mean 'base'?");
    assertThatThrownBy(() -> names.check(List.of("url"))).hasMessageContaining("user.settings()");
  }

  @Test
  void codeThatTakesAllSettingsMayReadAny() throws IOException {
    SettingNames names = of("user.settings().size();");

    assertThatCode(() -> names.check(List.of("anything"))).doesNotThrowAnyException();
  }
}
