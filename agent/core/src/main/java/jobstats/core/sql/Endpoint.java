package jobstats.core.sql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.TextFile;
import org.mariadb.jdbc.Configuration;

/** A database and the way in. Every connection has a deadline for each exchange. */
public final class Endpoint {
  private static final List<String> USUAL_SOCKETS =
      List.of("/run/mysqld/mysqld.sock", "/var/lib/mysql/mysql.sock");

  private static final int CONNECT_MILLIS = 10_000;
  private static final int EXCHANGE_MILLIS = 30_000;

  private final StoreConfig.Login login;
  private final Properties properties = new Properties();
  private final String url;
  private final String place;
  private final TlsMode tls;

  /** Opens the login's option file. */
  public Endpoint(StoreConfig.Login login) {
    this(login, OptionFile.read(login.optionFile()));
  }

  public Endpoint(StoreConfig.Login login, Map<String, String> options) {
    this.login = login;
    String host = options.getOrDefault("host", "localhost");
    String port = options.getOrDefault("port", "3306");
    if (!host.matches("[A-Za-z0-9_.:-]+")
        || !port.matches("\\d{1,5}")
        || Integer.parseInt(port) > 65_535) {
      throw new Failure(
          "%s: host %s and port %s are not an address"
              .formatted(login.optionFile(), Printable.quoted(host), Printable.quoted(port)));
    }
    Optional<String> socket = socket(host, options);
    String address = (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    url = "jdbc:mariadb://" + address + "/" + login.name();
    place = socket.orElse(address);
    properties.setProperty(
        "user", options.getOrDefault("user", System.getProperty("user.name", "")));
    properties.setProperty("password", options.getOrDefault("password", ""));
    properties.setProperty("connectTimeout", Integer.toString(CONNECT_MILLIS));
    properties.setProperty("socketTimeout", Integer.toString(EXCHANGE_MILLIS));
    properties.setProperty("allowLocalInfile", "false");
    // As the mariadb client does: MySQL 8's default sign-in needs the key where there is no TLS.
    properties.setProperty("allowPublicKeyRetrieval", "true");
    // A bulk statement does not say which of its rows it changed.
    properties.setProperty("useBulkStmts", "false");
    // No gap locks, which could delay slurmdbd, and no long wait for slurmdbd's own locks.
    properties.setProperty("transactionIsolation", "READ-COMMITTED");
    properties.setProperty("sessionVariables", "innodb_lock_wait_timeout=5,lock_wait_timeout=5");
    tls = socket.isPresent() ? TlsMode.DISABLED : TlsMode.of(options, login.optionFile());
    if (socket.isPresent()) {
      properties.setProperty("socketFactory", UnixSocketFactory.class.getName());
      // This also tells the driver that MySQL counts the connection as secure, and wants no RSA.
      properties.setProperty("localSocket", socket.get());
    } else {
      secure(options);
    }
  }

  private static Optional<String> socket(String host, Map<String, String> options) {
    if (!host.equals("localhost") || options.getOrDefault("protocol", "").equalsIgnoreCase("tcp")) {
      return Optional.empty();
    }
    return Optional.ofNullable(options.get("socket"))
        .or(
            () ->
                USUAL_SOCKETS.stream()
                    .filter(path -> !options.containsKey("port") && Files.exists(Path.of(path)))
                    .findFirst());
  }

  private void secure(Map<String, String> options) {
    if (options.containsKey("ssl-cert") || options.containsKey("ssl-key")) {
      throw new Failure(
          login.optionFile()
              + ": ssl-cert and ssl-key are not supported. Use a password, with ssl-ca.");
    }
    String ca = options.get("ssl-ca");
    properties.setProperty("sslMode", tls.driverName());
    if (ca != null && tls != TlsMode.DISABLED) {
      properties.setProperty(
          "serverSslCert",
          TextFile.read(Path.of(ca), 4 << 20).replaceFirst("(?s)^.*?(?=-----BEGIN)", ""));
      properties.setProperty("fallbackToSystemTrustStore", "false");
    }
  }

  public String url() {
    return url;
  }

  /** For a pool. If TLS is only preferred, the server is asked whether it has any. */
  public Properties properties() throws SQLException {
    if (tls == TlsMode.PREFERRED) {
      connect().close();
    }
    return properties;
  }

  public Connection connect() throws SQLException {
    try {
      return org.mariadb.jdbc.Driver.connect(Configuration.parse(url, properties));
    } catch (SQLException e) {
      // The driver's own refusal of a server without TLS. A fault of the network has a cause.
      if (tls != TlsMode.PREFERRED || !"08000".equals(e.getSQLState()) || e.getCause() != null) {
        throw e;
      }
      properties.setProperty("sslMode", TlsMode.DISABLED.driverName());
      return org.mariadb.jdbc.Driver.connect(Configuration.parse(url, properties));
    }
  }

  /** The fault in words, with its remedy. */
  public Failure explain(SQLException fault) {
    SQLException cause =
        fault.getErrorCode() == 0 && fault.getCause() instanceof SQLException inner ? inner : fault;
    String message =
        Printable.excerpt(
            String.valueOf(cause.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", ""), 300);
    String remedy =
        switch (cause.getErrorCode()) {
          case 1045, 1698 -> " Check the user and password in " + login.optionFile() + ".";
          case 1044, 1142, 1143 -> " The account lacks a grant: see docs/install.md.";
          case 1049 -> " Check the database's name in the configuration.";
          default ->
              String.valueOf(cause.getSQLState()).startsWith("08")
                  ? " Check that it runs, and " + login.optionFile() + "."
                  : "";
        };
    return new Failure(
        "the database %s at %s failed: %s%s"
            .formatted(login.name(), place, message.replaceFirst("\\.?$", "."), remedy),
        fault);
  }
}
