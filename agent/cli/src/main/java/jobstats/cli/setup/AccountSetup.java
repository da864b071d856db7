package jobstats.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.cli.check.Controller;
import jobstats.core.config.Config;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.sql.Database;
import jobstats.core.sql.Endpoint;
import jobstats.core.sql.OptionFile;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.JobTable;
import jobstats.epilog.posix.Self;

/** The database account, with the least grants, and its option file. */
final class AccountSetup {
  private static final String USER = "jobstats";
  private static final Pattern STORAGE =
      Pattern.compile("(?im)^\\h*Storage(\\w+)\\h*=\\h*([^\\s#]+)");

  private final ThisHost host;
  private final Controller controller;
  private final StoreConfig.Login login;

  /** What follows Storage in the keys of slurmdbd.conf, in lower case. */
  private final Map<String, String> storage = new HashMap<>();

  AccountSetup(ThisHost host, Controller controller, Config config, Path slurmConf) {
    this.host = host;
    this.controller = controller;
    Path dbd = slurmConf.resolveSibling("slurmdbd.conf");
    if (Files.isReadable(dbd)) {
      STORAGE
          .matcher(ThisHost.read(dbd))
          .results()
          .forEach(line -> storage.put(line.group(1).toLowerCase(Locale.ROOT), line.group(2)));
    }
    Optional<StoreConfig.Login> own = config.store().database();
    login =
        new StoreConfig.Login(
            own.map(StoreConfig.Login::optionFile)
                .orElse(Path.of(config.where()).resolveSibling("slurm-db.cnf")),
            storage.getOrDefault("loc", own.map(StoreConfig.Login::name).orElse("slurm_acct_db")));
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
      String options = options(USER, "Js1-" + HexFormat.of().formatHex(random));
      steps.add(
          SetupStep.of(
              "Write " + file + " for " + controller.userName() + " alone, with a new password",
              options(USER, "PASSWORD").strip(),
              ThisHost.mayWrite(file),
              () ->
                  host.write(
                      file,
                      options.getBytes(UTF_8),
                      "rw-------",
                      Optional.of(controller.userName()))));
    }
    Optional<String> admin = admins().filter(this::mayGrant).findFirst();
    String from = admin.map(this::seenAs).orElse(isLocal() ? "localhost" : Self.hostName());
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
        "GRANT SELECT, UPDATE (admin_comment, mod_time) ON "
            + database
            + JobTable.nameOf(controller.cluster())
            + " TO "
            + account);
  }

  /** An account that exists keeps its password, as another controller may use it. */
  private void create(String admin, String from) {
    Map<String, String> own = OptionFile.read(login.optionFile());
    String user = own.getOrDefault("user", USER);
    if (!(user + from).matches("[\\w.:%-]+")) {
      throw new Failure(
          "the account " + Printable.quoted(user + "@" + from) + " has to be made by hand");
    }
    as(
        admin,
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

  /**
   * The server's root on its socket, then slurmdbd's own account. Both need slurmdbd.conf to say
   * where it is.
   */
  private Stream<String> admins() {
    return storage.isEmpty()
        ? Stream.empty()
        : Stream.concat(
            isLocal() ? Stream.of(options("root", "")) : Stream.empty(),
            Stream.of(
                options(
                    storage.getOrDefault("user", controller.userName()),
                    storage.getOrDefault("pass", ""))));
  }

  private boolean mayGrant(String admin) {
    try {
      return as(
              admin,
              connection ->
                  Database.query(connection, "SHOW GRANTS", List.of(), row -> row.getString(1)))
          .stream()
          .anyMatch(
              grant ->
                  grant.matches(
                      "(?s)GRANT .*(ALL PRIVILEGES|CREATE USER).* ON \\*\\.\\* .*WITH GRANT"
                          + " OPTION.*"));
    } catch (Failure _) {
      return false;
    }
  }

  private String seenAs(String admin) {
    return as(
            admin,
            connection ->
                Database.query(
                    connection,
                    "SELECT SUBSTRING_INDEX(USER(), '@', -1)",
                    List.of(),
                    row -> row.getString(1)))
        .getFirst();
  }

  private <T> T as(String options, Database.Work<T> work) {
    Endpoint endpoint =
        new Endpoint(
            new StoreConfig.Login(Path.of("slurmdbd.conf"), login.name()),
            OptionFile.parse(options, Path.of("slurmdbd.conf")));
    try (Connection connection = endpoint.connect()) {
      return work.on(connection);
    } catch (SQLException e) {
      throw endpoint.explain(e);
    }
  }

  private boolean isLocal() {
    return storage.getOrDefault("host", "localhost").equals("localhost");
  }

  private String options(String user, String password) {
    String port = storage.getOrDefault("port", "3306");
    return "[client]\nhost=%s\n%suser=%s\npassword=\"%s\"\n"
        .formatted(
            storage.getOrDefault("host", "localhost"),
            port.equals("3306") ? "" : "port=" + port + "\n",
            user,
            password.replace("\\", "\\\\").replace("\"", "\\\""));
  }
}
