package jobstats.core.config;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;

/**
 * The {@code server} section.
 *
 * @param url as users reach the server, which is also the name that a MUNGE credential must hold
 * @param clusters those to serve, the usual one first; empty for all of the database
 */
public record ServerConfig(
    InetSocketAddress listen,
    URI url,
    Optional<Certificate> tls,
    Path stateDir,
    Optional<Path> mungeSocket,
    Set<String> managers,
    StoreConfig.Login database,
    List<String> clusters,
    Duration linkLifetime,
    Duration sessionLifetime,
    Optional<Proxy> proxy,
    Optional<UploadLimits> uploads) {
  public static final int MAX_UPLOAD_MIB = 16;

  /** PEM files. */
  public record Certificate(Path certFile, Path keyFile) {}

  /** The site's own login, which names the user in a header and proves itself with a secret. */
  public record Proxy(String userHeader, Path secretFile) {}

  /** In bytes: of one upload, and of all that one user keeps. */
  public record UploadLimits(long largest, long quota) {}

  public static ServerConfig of(Config config) {
    Setting section =
        config
            .root()
            .get("server")
            .withKeys(
                "listen",
                "url",
                "tls",
                "ca_file",
                "state_dir",
                "munge_socket",
                "managers",
                "account_managers",
                "database_option_file",
                "clusters",
                "link_lifetime",
                "session_lifetime",
                "proxy",
                "uploads");
    if (!section.isWritten()) {
      throw new Failure(
          config.where()
              + " has no server section. Add one, with the url at which users reach this server.");
    }
    Optional<Certificate> tls =
        section
            .get("tls")
            .withKeys("cert_file", "key_file")
            .ifSet(
                files ->
                    new Certificate(files.get("cert_file").file(), files.get("key_file").file()));
    InetSocketAddress listen = listen(section.get("listen"), tls.isPresent());
    return new ServerConfig(
        listen,
        url(section, listen, tls.isPresent()),
        tls,
        stateDir(section),
        section.get("munge_socket").optionalFile(),
        section.get("managers").texts().stream()
            .map(String::strip)
            .collect(Collectors.toUnmodifiableSet()),
        database(config, section.get("database_option_file")),
        section.get("clusters").texts().stream()
            .map(name -> config.slurm().cluster(name.strip()))
            .toList(),
        section.get("link_lifetime").positiveDuration(Duration.ofMinutes(5)),
        section.get("session_lifetime").positiveDuration(Duration.ofHours(12)),
        section.get("proxy").withKeys("user_header", "secret_file").ifSet(ServerConfig::proxy),
        uploads(section.get("uploads")));
  }

  public static Path stateDir(Setting section) {
    return section.get("state_dir").optionalFile().orElse(Path.of("/var/lib/jobstats"));
  }

  /** What stands before every path, as in {@code /jobstats}; empty at the root of a host. */
  public String basePath() {
    return url.getRawPath();
  }

  public boolean isHttps() {
    return url.getScheme().equalsIgnoreCase("https");
  }

  private static InetSocketAddress listen(Setting setting, boolean tls) {
    InetSocketAddress named = setting.address(ServerUrl.USUAL_LISTEN);
    InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
    if (address.isUnresolved()) {
      throw setting.error("names the unknown host " + named.getHostString());
    }
    if (!tls && !address.getAddress().isLoopbackAddress()) {
      throw setting.error(
          "is not on loopback, which needs TLS. Set server.tls.cert_file and key_file.");
    }
    return address;
  }

  private static URI url(Setting section, InetSocketAddress listen, boolean tls) {
    Setting setting = section.get("url");
    if (!setting.isSet() && listen.getAddress().isAnyLocalAddress()) {
      throw setting.error("is missing. Set it to the address at which users reach this server.");
    }
    URI url = ServerUrl.of(section);
    if (tls && !url.getScheme().equalsIgnoreCase("https")) {
      throw setting.expected("an https address, as server.tls is set");
    }
    return url;
  }

  private static StoreConfig.Login database(Config config, Setting own) {
    Optional<StoreConfig.Login> shared = config.store().database();
    return new StoreConfig.Login(
        own.optionalFile()
            .or(() -> shared.map(StoreConfig.Login::optionFile))
            .orElseThrow(
                () -> own.error("is missing. It names a my.cnf that may read Slurm's database.")),
        shared.map(StoreConfig.Login::name).orElse("slurm_acct_db"));
  }

  private static Proxy proxy(Setting section) {
    String header = section.get("user_header").text("X-Remote-User").strip();
    if (!header.matches("[A-Za-z0-9_-]+")) {
      throw section.get("user_header").expected("the name of an HTTP header");
    }
    return new Proxy(header, section.get("secret_file").file());
  }

  private static Optional<UploadLimits> uploads(Setting section) {
    section.withKeys("max_size_mb", "quota_mb");
    return Optional.of(
            new UploadLimits(
                (long) section.get("max_size_mb").whole(MAX_UPLOAD_MIB, 1, MAX_UPLOAD_MIB) << 20,
                (long) section.get("quota_mb").whole(100, 1, 100_000) << 20))
        .filter(_ -> section.isWritten());
  }
}
