package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.cli.check.Controller;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.posix.Self;
import jobstats.core.sql.Database;
import jobstats.core.sql.OptionFile;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.JobTable;
import jobstats.core.store.StepTable;

/** The database account, with the least grants, and its option file. */
final class AccountSetup {
  private static final String USER = "jobstats";
  private static final String MAY_GRANT =
      "(?s)GRANT .*(ALL PRIVILEGES|CREATE USER).* ON \\*\\.\\* .*WITH GRANT OPTION.*";

  private final ThisHost host;
  private final Controller controller;
  private final SlurmdbdConf dbd;
  private final StoreConfig.Login login;

  AccountSetup(ThisHost host, Controller controller, Config config, SlurmdbdConf dbd) {
    this.host = host;
    this.controller = controller;
    this.dbd = dbd;
    Optional<StoreConfig.Login> own = config.store().database();
    login =
        new StoreConfig.Login(
            own.map(StoreConfig.Login::optionFile)
                .orElse(Path.of(config.where()).resolveSibling("slurm-db.cnf")),
            dbd.get("StorageLoc")
                .or(() -> own.map(StoreConfig.Login::name))
                .orElse("slurm_acct_db"));
  }

  StoreConfig.Login login() {
    return login;
  }

  List<SetupStep> steps(InstantSource clock) {
    Path file = login.optionFile();
    if (Files.exists(file) && (!Files.isReadable(file) || works(clock))) {
      return List.of();
    }
    List<SetupStep> steps = new ArrayList<>();
    if (Files.notExists(file)) {
      byte[] random = new byte[18];
      new SecureRandom().nextBytes(random);
      // Strict servers want a capital, a digit and a mark.
      String options = dbd.options(USER, "Js1-" + HexFormat.of().formatHex(random));
      steps.add(
          SetupStep.of(
              "Write " + file + " for " + controller.userName() + " alone, with a new password",
              dbd.options(USER, "PASSWORD").strip(),
              ThisHost.mayWrite(file),
              () ->
                  host.write(
                      file,
                      options.getBytes(UTF_8),
                      "rw-------",
                      Optional.of(controller.userName()))));
    }
    Optional<Database> admin = dbd.accountWith(MAY_GRANT, login.name());
    String from =
        admin.map(AccountSetup::seenAs).orElse(dbd.usesSocket() ? "localhost" : Self.hostName());
    steps.add(
        SetupStep.of(
            "Make the database account, with the password in " + file,
            String.join(";\n", statements(USER, from, "'PASSWORD'")) + ";",
            admin.isPresent() && ThisHost.mayWrite(file),
            () -> create(admin.orElseThrow(), from)));
    return steps;
  }

  private List<String> statements(String user, String from, String password) {
    String account = "'" + user + "'@'" + from + "'";
    String database = "`" + login.name().replace("`", "``") + "`.";
    return List.of(
        "CREATE USER IF NOT EXISTS " + account + " IDENTIFIED BY " + password,
        "GRANT SELECT ON " + database + "tres_table TO " + account,
        // The explorer shows a job's steps, and uses this account unless it has its own.
        "GRANT SELECT ON " + database + StepTable.nameOf(controller.cluster()) + " TO " + account,
        "GRANT SELECT, UPDATE (admin_comment, mod_time) ON "
            + database
            + JobTable.nameOf(controller.cluster())
            + " TO "
            + account);
  }

  /** An account that exists keeps its password, as another controller may use it. */
  private void create(Database admin, String from) {
    Map<String, String> own = OptionFile.read(login.optionFile());
    String user = own.getOrDefault("user", USER);
    if (!(user + from).matches("[\\w.:%-]+")) {
      throw new Failure(
          "the account " + Printable.quoted(user + "@" + from) + " has to be made by hand");
    }
    admin.call(
        connection -> {
          for (String statement : statements(user, from, "?")) {
            Database.update(
                connection,
                statement,
                statement.endsWith("?") ? List.of(own.getOrDefault("password", "")) : List.of());
          }
          return true;
        });
  }

  private boolean works(InstantSource clock) {
    try (Database database = new SingleConnection(login)) {
      new JobTable(database, clock).require(controller.cluster());
      return true;
    } catch (Failure _) {
      return false;
    }
  }

  private static String seenAs(Database admin) {
    return admin
        .query("SELECT SUBSTRING_INDEX(USER(), '@', -1)", List.of(), row -> row.getString(1))
        .getFirst();
  }
}
