package jobstats.lab.metrics;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/**
 * nginx as the gate that a site puts before its metrics store. On {@code tlsPort} it wants a client
 * certificate, {@link #PASSWORD} or {@link #TOKEN}, {@link #TENANT} in X-Scope-OrgID, and a path
 * prefix.
 *
 * @param certificates holds ca.pem, server.pem and server.key
 */
public record NginxKind(URI upstream, int tlsPort, Path certificates)
    implements MetricsServer.Kind {
  public static final String USER = "worker";
  public static final String PASSWORD = "pass: wörd";
  public static final String TOKEN = "t0ken.of-the_users";
  public static final String TENANT = "hpc";

  private String config(String address) {
    return """
    map $http_authorization $realm { "Bearer %1$s" off; default metrics; }
    server { listen %2$s; return 200; }
    server {
      listen 127.0.0.1:%3$d ssl;
      ssl_protocols TLSv1.2 TLSv1.3;
      ssl_certificate %4$s/server.pem;
      ssl_certificate_key %4$s/server.key;
      ssl_client_certificate %4$s/ca.pem;
      ssl_verify_client on;
      location / { return 404; }
      location /select/prometheus/ {
        if ($http_x_scope_orgid != %5$s) { return 403 "no org id"; }
        auth_basic $realm;
        auth_basic_user_file users;
        proxy_pass %6$s/;
      }
    }
    """
        .formatted(TOKEN, address, tlsPort, certificates, TENANT, upstream);
  }

  /** What belongs in {@code prometheus.url}. */
  public URI url() {
    return URI.create("https://127.0.0.1:" + tlsPort + "/select/prometheus");
  }

  @Override
  public List<String> prepare(Path directory, String address) throws IOException {
    Files.writeString(directory.resolve("users"), USER + ":{SHA}" + digest(PASSWORD) + "\n");
    return Nginx.prepare(directory, config(address));
  }

  @Override
  public String readyPath() {
    return "/";
  }

  private static String digest(String password) {
    try {
      return Base64.getEncoder()
          .encodeToString(
              MessageDigest.getInstance("SHA-1").digest(password.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
