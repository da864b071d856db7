package jobstats.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import jobstats.core.config.Config;
import jobstats.core.config.PrometheusConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.process.Command;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpTest {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
  @TempDir private Path directory;
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  /** Answers with the request's credential and body, and redirects to itself. */
  private void serve(HttpServer unstarted) {
    server = unstarted;
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String echo =
                exchange.getRequestHeaders().getFirst("Authorization")
                    + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            exchange.getResponseHeaders().add("Location", "/");
            exchange.sendResponseHeaders(302, 0);
            exchange.getResponseBody().write(echo.getBytes(UTF_8));
          }
        });
    server.start();
  }

  private String post(String scheme, String section) throws IOException {
    PrometheusConfig config =
        Config.of(
                Optional.empty(),
                YamlFile.parse("prometheus: " + section, directory + "/config.yaml"))
            .prometheus();
    return new Http(config.access(), config.timeout())
        .post(
            URI.create(scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/"),
            Map.of("q", "a&é"),
            (status, body) -> status + " " + new String(body.readAllBytes(), UTF_8));
  }

  @Test
  void signsInFromAFileAndFollowsNoRedirect() throws IOException {
    serve(HttpServer.create(LOOPBACK, 0));
    Files.writeString(directory.resolve("secret"), "\ufeffb\r\n");
    assertThat(post("http", "{auth: {username: a, password_file: secret}}"))
        .isEqualTo("302 Basic YTpi q=a%26%C3%A9");
    assertThat(post("http", "{auth: {bearer_token_file: secret}}")).startsWith("302 Bearer b ");
  }

  @Test
  void givesUpOnAServerThatNeverEndsItsAnswer() throws IOException {
    server = HttpServer.create(LOOPBACK, 0);
    server.createContext("/", exchange -> exchange.sendResponseHeaders(200, 0));
    server.start();
    assertThatThrownBy(() -> post("http", "{timeout: 200ms}"))
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("no full answer within 0.2 s");
  }

  @Test
  void bothSidesOfTlsComeFromPemFiles() throws Exception {
    Optional<Path> pem = Optional.of(selfSigned());
    HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
    secure.setHttpsConfigurator(
        new HttpsConfigurator(Tls.context(pem, pem, pem)) {
          @Override
          public void configure(HttpsParameters parameters) {
            javax.net.ssl.SSLParameters mutual = getSSLContext().getDefaultSSLParameters();
            mutual.setNeedClientAuth(true);
            parameters.setSSLParameters(mutual);
          }
        });
    serve(secure);

    assertThat(
            post("https", "{ca_file: self.pem, auth: {cert_file: self.pem, key_file: self.pem}}"))
        .startsWith("302 ");
    assertThatThrownBy(() -> post("https", "{ca_file: self.pem}")).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> post("https", "{auth: {cert_file: self.pem, key_file: self.pem}}"))
        .isInstanceOf(SSLHandshakeException.class);
  }

  private Path selfSigned() throws Exception {
    Path file = directory.resolve("self.p12");
    new Command(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-alias",
                "self",
                "-storepass",
                "secret",
                "-keystore",
                file.toString()),
            Map.of(),
            Duration.ofMinutes(1))
        .run();
    KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    return Files.writeString(
        directory.resolve("self.pem"),
        pem("CERTIFICATE", store.getCertificate("self").getEncoded())
            + pem("PRIVATE KEY", store.getKey("self", "secret".toCharArray()).getEncoded()));
  }

  private static String pem(String kind, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(der), kind);
  }
}
