package dev.proofload.jdbc.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Threads;
import dev.proofload.jdbc.Database;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.yaml.YamlNode;
import java.util.Optional;

/** The database under a plan's {@code jdbc} key, if it has that key. */
record JdbcSettings(Optional<Database> database) implements PluginSettings {
  static final Shape SHAPE =
      fields(
          "jdbc",
          required("url", TEXT, "As in `jdbc:postgresql://localhost:5432/shop`."),
          optional("user", TEXT, "The user to log in as."),
          optional("password", Shape.SECRET, "Best given as `${env.NAME}`."),
          optional(
              "timeout",
              Shape.TIME,
              "For each statement, until its last row is read. Default: 30s."),
          optional("properties", Shape.data(TEXT), "Passed to the driver."));

  static JdbcSettings read(YamlNode plan, PlanConstants constants) {
    return new JdbcSettings(plan.find("jdbc").map(node -> readDatabase(node, constants)));
  }

  static Database databaseOf(StepCompiler compiler) {
    return compiler
        .settings(JdbcSettings.class)
        .database()
        .orElseThrow(
            () ->
                new BadInput(
                    "The plan names no database. Add jdbc: {url: …, user: …, password: …}."));
  }

  /** Drivers block, so users get virtual threads and leave the event loops free. */
  @Override
  public Plan applyTo(Plan plan) {
    return database.map(it -> plan.using(it).threads(Threads.VIRTUAL)).orElse(plan);
  }

  private static Database readDatabase(YamlNode node, PlanConstants constants) {
    YamlNode url = node.get("url");
    Database database = url.location().locateErrors(() -> Database.at(constants.text(url)));
    url.location().locateErrors(database::driver);
    for (YamlNode.Entry entry : node.entries("properties")) {
      database = database.property(entry.name(), constants.text(entry.value()));
    }
    database = node.find("user").map(constants::text).map(database::user).orElse(database);
    database = node.find("password").map(constants::text).map(database::password).orElse(database);
    database
        .secrets()
        .forEach(
            (name, value) -> {
              if (name.equals("password")) {
                constants.secrets().add(value);
              }
            });
    return node.find("timeout").map(constants::duration).map(database::timeout).orElse(database);
  }
}
