package jobstats.cli.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.StoreConfig;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.ExternalSchema;

/** The external database lets the worker write, and users only read. */
final class ExternalDatabaseCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    Optional<StoreConfig.External> external = inspection.config().store().external();
    if (external.isEmpty()) {
      return List.of();
    }
    StoreConfig.Login writer = external.get().writer();
    StoreConfig.Login reader = external.get().reader();
    List<CheckResult> findings = new ArrayList<>();
    if (inspection.controller().isThisHost() && inspection.controller().trustsCaller()) {
      Grants grants = grants(writer);
      String account = "the account in " + writer.optionFile();
      String fix =
          "Unless a role has them, grant it SELECT, INSERT, UPDATE, DELETE, CREATE and REFERENCES"
              + " on ";
      findings.add(
          Stream.of("SELECT", "INSERT", "UPDATE", "DELETE")
                  .allMatch(privilege -> grants.anyOf(writer.name(), privilege))
              ? CheckResult.pass(account + " can write to " + writer.name())
              : CheckResult.warning(
                  account + " shows too few grants. " + fix + writer.name() + ".*."));
      attempts(writer, reader, grants).ifPresent(findings::add);
    }
    String account = "the account in " + reader.optionFile();
    if (reader.equals(writer)) {
      findings.add(
          CheckResult.warning(
              "users have no account to read summaries with. Set"
                  + " external_database.read_option_file."));
    } else if (grants(reader).anyOf(reader.name(), "INSERT", "UPDATE", "DELETE", "DROP", "ALTER")) {
      findings.add(
          CheckResult.fault(
              account + ", which is for every user, can change summaries. Grant it only SELECT."));
    } else {
      findings.add(CheckResult.pass(account + " can only read"));
    }
    return findings;
  }

  /** What is amiss with the table that Princeton's Jobstats does not have. */
  private static Optional<CheckResult> attempts(
      StoreConfig.Login writer, StoreConfig.Login reader, Grants grants) {
    String table = writer.name() + "." + ExternalSchema.ATTEMPTS;
    if (seesAttempts(writer)) {
      return seesAttempts(reader)
          ? Optional.empty()
          : Optional.of(
              CheckResult.fault(
                  "the account in %s cannot read the summaries of earlier attempts. Grant it SELECT on %s."
                      .formatted(reader.optionFile(), table)));
    }
    return grants.anyOf(writer.name(), "CREATE")
        ? Optional.empty()
        : Optional.of(
            CheckResult.warning(
                "the account in %s cannot create %s, so each job takes a second row in %s. Run this in %s, and let both accounts use the table: %s;"
                    .formatted(
                        writer.optionFile(),
                        table,
                        ExternalSchema.SUMMARIES,
                        writer.name(),
                        ExternalSchema.CREATE_ATTEMPTS)));
  }

  private static boolean seesAttempts(StoreConfig.Login login) {
    try (Database database = new SingleConnection(login)) {
      return database.call(ExternalSchema::tables).contains(ExternalSchema.ATTEMPTS);
    }
  }

  private static Grants grants(StoreConfig.Login login) {
    try (Database database = new SingleConnection(login)) {
      return Grants.of(database);
    }
  }
}
