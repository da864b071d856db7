package jobstats.cli.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.sql.Database;
import jobstats.core.sql.Endpoint;
import jobstats.core.sql.OptionFile;

/**
 * What slurmdbd.conf says of the database, and the accounts that it leads to.
 *
 * @param values by their keys in lower case; none if this host or user cannot read the file
 */
record SlurmdbdConf(Path file, Map<String, String> values, String slurmUser) {
  private static final Pattern LINE = Pattern.compile("(?m)^\\h*(\\w+)\\h*=\\h*([^\\s#]+)");

  static SlurmdbdConf beside(Path slurmConf, String slurmUser) {
    Path file = slurmConf.resolveSibling("slurmdbd.conf");
    Map<String, String> values = new HashMap<>();
    if (Files.isReadable(file)) {
      LINE.matcher(ThisHost.read(file))
          .results()
          .forEach(line -> values.put(line.group(1).toLowerCase(Locale.ROOT), line.group(2)));
    }
    return new SlurmdbdConf(file, values, slurmUser);
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key.toLowerCase(Locale.ROOT)));
  }

  boolean usesSocket() {
    return host().equals("localhost");
  }

  /** The text of an option file for an account on this server. */
  String options(String user, String password) {
    String port = get("StoragePort").orElse("3306");
    return "[client]\nhost=%s\n%suser=%s\npassword=\"%s\"\n"
        .formatted(
            host(),
            port.equals("3306") ? "" : "port=" + port + "\n",
            user,
            password.replace("\\", "\\\\").replace("\"", "\\\""));
  }

  /** The server's root on its socket, then slurmdbd's own account. Either may not get in. */
  Stream<Database> accounts(String database) {
    if (values.keySet().stream().noneMatch(key -> key.startsWith("storage"))) {
      return Stream.empty();
    }
    return Stream.concat(
            usesSocket() ? Stream.of(options("root", "")) : Stream.empty(),
            Stream.of(options(get("StorageUser").orElse(slurmUser), get("StoragePass").orElse(""))))
        .map(
            options ->
                new ConnectionPerCall(
                    () ->
                        new Endpoint(
                            new StoreConfig.Login(file, database),
                            OptionFile.parse(options, file))));
  }

  /** The first of those with a grant that matches {@code regex}. */
  Optional<Database> accountWith(String regex, String database) {
    return accounts(database).filter(account -> hasGrant(account, regex)).findFirst();
  }

  private static boolean hasGrant(Database account, String regex) {
    try {
      return account.query("SHOW GRANTS", List.of(), row -> row.getString(1)).stream()
          .anyMatch(grant -> grant.matches(regex));
    } catch (Failure _) {
      return false;
    }
  }

  private String host() {
    return get("StorageHost").orElse("localhost");
  }
}
